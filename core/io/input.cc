#include "core/io/input.h"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "core/io/refusal.h"

namespace boltzlab {
namespace {

using namespace std::string_view_literals;

constexpr size_t kChunk = size_t{1} << 16;

[[noreturn]] void RefuseUnreadable(const std::string& name) {
  throw InputError("cannot read {}: {}", name, std::generic_category().message(errno));
}

// zlib ignores what follows the packed data, such as rows that were appended as text. A sound file
// ends with the unpacked size of its last member, which cannot exceed that of all members.
bool EndsAsGzipDoes(int descriptor, z_off_t unpacked) {
  struct stat status{};
  uint32_t size = 0;
  const bool known = fstat(descriptor, &status) == 0 &&
                     pread(descriptor, &size, sizeof size, status.st_size - 4) == sizeof size;
  return !known || size <= unpacked;
}

class Converter {
 public:
  explicit Converter(const std::string& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(opened) == -1)
      RefuseReadOption("encoding",
                       fmt::format("'{}' is unknown; `iconv -l` lists the names", encoding));
    state_ = {opened, iconv_close};
  }

  // Converts a start of `bytes`, takes it off, and returns the size of the result in `out`. A byte
  // that does not decode becomes `bad`. With no bytes, it gives the last letter, which some
  // encodings hold back in case an accent follows.
  size_t Convert(std::string_view& bytes, std::span<char> out, std::string_view bad) const {
    char* from = const_cast<char*>(bytes.data());
    size_t left = bytes.size();
    char* to = out.data();
    size_t room = out.size();
    iconv(state_.get(), left == 0 ? nullptr : &from, &left, &to, &room);
    const bool stuck = left > 0 && left == bytes.size();
    bytes.remove_prefix(stuck ? 1 : bytes.size() - left);
    return stuck ? bad.copy(out.data(), out.size()) : out.size() - room;
  }

 private:
  std::shared_ptr<std::remove_pointer_t<iconv_t>> state_;
};

}  // namespace

Input Input::FromFile(const std::filesystem::path& path) {
  const std::string name = path == "-" ? "standard input" : path.string();
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) RefuseUnreadable(name);
  // zlib passes through what is not gzipped.
  const std::shared_ptr<gzFile_s> file(gzdopen(descriptor, "rb"), gzclose);
  return {name, [name, descriptor, file](std::span<char> out) -> size_t {
            const int count = gzread(file.get(), out.data(), out.size());
            if (count > 0) return count;
            int error = Z_OK;
            gzerror(file.get(), &error);
            if (error == Z_ERRNO) RefuseUnreadable(name);
            if (error == Z_BUF_ERROR) throw InputError("{}: the gzip data is cut short", name);
            if (error != Z_OK ||
                (gzdirect(file.get()) == 0 && !EndsAsGzipDoes(descriptor, gztell(file.get()))))
              throw InputError("{}: the gzip data is damaged", name);
            return 0;
          }};
}

Input Input::FromBytes(std::string name, std::string_view bytes) {
  return {std::move(name), [bytes](std::span<char> out) mutable {
            const size_t count = bytes.copy(out.data(), out.size());
            bytes.remove_prefix(count);
            return count;
          }};
}

std::string_view Input::Peek(size_t count) {
  while (buffer_.size() - start_ < count && !ended_) {
    buffer_.erase(0, std::exchange(start_, 0));
    const size_t held = buffer_.size();
    buffer_.resize(held + kChunk);
    buffer_.resize(held + source_(std::span(buffer_).subspan(held)));
    ended_ = buffer_.size() == held;
  }
  return std::string_view(buffer_).substr(start_);
}

Input Decoded(Input raw, std::string encoding) {
  constexpr auto kMarks =
      std::to_array<std::pair<std::string_view, const char*>>({{"\xEF\xBB\xBF", ""},
                                                               {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                               {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                               {"\xFF\xFE", "UTF-16LE"},
                                                               {"\xFE\xFF", "UTF-16BE"}});
  for (const auto& [mark, name] : kMarks) {
    if (!raw.Peek(mark.size()).starts_with(mark)) continue;
    raw.Skip(mark.size());
    encoding = name;
    break;
  }
  if (encoding.empty()) return raw;
  const std::string name = raw.name();
  auto convert = [from = std::move(raw),
                  converter = Converter(encoding)](std::span<char> out) mutable {
    constexpr size_t kLongestCharacter = 16;
    for (;;) {
      const std::string_view bytes = from.Peek(kLongestCharacter);
      std::string_view rest = bytes;
      const size_t written = converter.Convert(rest, out, "\xFF");
      from.Skip(bytes.size() - rest.size());
      if (written > 0 || bytes.empty()) return written;
    }
  };
  return {name, std::move(convert), encoding};
}

std::string DecodeText(std::string_view bytes, const std::string& encoding) {
  const Converter converter(encoding);
  std::string text;
  std::array<char, 256> chunk{};
  for (bool done = false; !done;) {
    done = bytes.empty();
    text.append(chunk.data(), converter.Convert(bytes, chunk, "\uFFFD"));
  }
  return text;
}

size_t Utf8Length(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  // Nearly all text is ASCII, which can be checked eight bytes at a time.
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, bytes + at, sizeof word);
    if ((word & 0x8080'8080'8080'8080) != 0) break;
  }
  for (int32_t code = 0; at < text.size();) {
    const auto length =
        utf8proc_iterate(bytes + at, static_cast<utf8proc_ssize_t>(text.size() - at), &code);
    if (length < 0) break;
    at += length;
  }
  return at;
}

}  // namespace boltzlab
