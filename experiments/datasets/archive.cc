#include "experiments/datasets/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>

#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr int64_t kLargestPost = 16 << 20;

// Whether it is in the test folder, its group, and its number.
using PostId = std::tuple<bool, std::string, double>;

std::optional<PostId> IdOf(const char* path) {
  const std::vector<std::string> parts = Split(path != nullptr ? path : "", '/');
  if (parts.size() < 3) return std::nullopt;
  const std::string& folder = parts[parts.size() - 3];
  const std::optional<double> number = ParseNumber(parts.back());
  if (!number || !(folder.ends_with("-train") || folder.ends_with("-test"))) return std::nullopt;
  return PostId(folder.ends_with("-test"), parts[parts.size() - 2], *number);
}

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

std::vector<std::string> NewsgroupTerms() {
  return Split(
      "writes edu article com like just know think does people time apr use good way make new want "
      "thanks say right really used did need work problem mail believe sure going point said using "
      "better things ca got thing help years question read university long little look cs probably "
      "come fact tell try information actually year course case best world lot far day number post "
      "great different real news state bit true wrote possible says let old seen called having "
      "able "
      "high david end looking wrong yes set run maybe computer mean quite hard reason power "
      "thought "
      "doing available group",
      ' ');
}

std::vector<std::string> BodyTokens(std::string_view post) {
  const size_t blank = post.find("\n\n");
  const std::string_view body = blank == std::string_view::npos ? "" : post.substr(blank);
  std::vector<std::string> tokens;
  bool inside = false;
  for (size_t i = 0; i < body.size(); ++i) {
    const bool joins = inside && body[i] == '\'' && i + 1 < body.size() && IsLetter(body[i + 1]);
    if (IsLetter(body[i]) && !inside) tokens.emplace_back();
    inside = IsLetter(body[i]) || joins;
    if (inside) tokens.back() += static_cast<char>(body[i] | 0x20);  // Leaves an apostrophe alone.
  }
  return tokens;
}

BitMatrix MatrixFromArchive(std::string_view tar_gz, std::string_view source) {
  std::unordered_map<std::string, size_t> columns;
  for (const std::string& term : NewsgroupTerms()) columns.emplace(term, columns.size());
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  const auto damaged = [&] {
    const char* reason = archive_error_string(reader.get());
    return InputError("{} is damaged: {}", source, reason != nullptr ? reason : "it ends early");
  };
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_format_tar(reader.get());
  if (archive_read_open_memory(reader.get(), tar_gz.data(), tar_gz.size()) != ARCHIVE_OK) {
    throw damaged();
  }

  std::map<PostId, BitMatrix> rows;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw damaged();
    const std::optional<PostId> id = IdOf(archive_entry_pathname(entry));
    if (!id || archive_entry_filetype(entry) != AE_IFREG) continue;
    const int64_t size = archive_entry_size(entry);
    if (size < 0 || size > kLargestPost) {
      throw InputError("{} has a post of {} bytes", source, size);
    }
    std::string post(size, '\0');
    if (archive_read_data(reader.get(), post.data(), post.size()) != size) throw damaged();
    BitMatrix& row = rows[*id] = BitMatrix(1, columns.size());
    for (const std::string& token : BodyTokens(post)) {
      if (const auto found = columns.find(token); found != columns.end()) {
        row.Set(0, found->second, true);
      }
    }
  }
  BitMatrix matrix(0, columns.size());
  for (const auto& [id, row] : rows) matrix.Append(row.view());
  return matrix;
}

}  // namespace boltzlab
