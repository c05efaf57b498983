#include "core/io/input.h"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <optional>
#include <system_error>

#include "core/base/check.h"

namespace boltzlab {
namespace {

using namespace std::string_view_literals;

constexpr size_t kChunk = size_t{1} << 16;

class File {
 public:
  explicit File(const std::filesystem::path& path)
      : name_(path == "-" ? "standard input" : path.string()),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) Fail();
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(file_); }

  const std::string& name() const { return name_; }

  size_t Read(std::span<char> out) const {
    ssize_t count = 0;
    while ((count = read(file_, out.data(), out.size())) < 0) {
      if (errno != EINTR) Fail();
    }
    return count;
  }

 private:
  [[noreturn]] void Fail() const {
    throw InputError("cannot read {}: {}", name_, std::generic_category().message(errno));
  }

  std::string name_;
  int file_;
};

class Gunzip {
 public:
  explicit Gunzip(Input packed) : packed_(std::move(packed)) {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  const std::string& name() const { return packed_.name(); }

  size_t Read(std::span<char> out) {
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    while (stream_.avail_out == out.size()) {
      const std::string_view bytes = packed_.Peek(1);
      if (between_members_ && bytes.empty()) break;
      if (between_members_ && bytes[0] == '\0') {  // Tapes and some archivers pad the end.
        packed_.Skip(std::min(bytes.find_first_not_of('\0'), bytes.size()));
        continue;
      }
      if (between_members_) inflateReset(&stream_);  // Gzip files may be concatenated.
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
      stream_.avail_in = bytes.size();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) {
        throw InputError("{}: the gzip data is {}", name(),
                         bytes.empty() ? "cut short" : "damaged");
      }
      packed_.Skip(bytes.size() - stream_.avail_in);
      between_members_ = status == Z_STREAM_END;
    }
    return out.size() - stream_.avail_out;
  }

 private:
  Input packed_;
  z_stream stream_{};
  bool between_members_ = false;
};

class Converter {
 public:
  Converter(const char* from, const char* to) : state_(iconv_open(to, from)) {
    if (reinterpret_cast<intptr_t>(state_) == -1) {
      throw InputError("this system cannot convert {} to {}", from, to);
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(state_); }

  // Converts as much as is valid and fits, takes that off `text`, and returns the bytes written.
  size_t Convert(std::string_view& text, std::span<char> out) const {
    char* from = const_cast<char*>(text.data());
    size_t left = text.size();
    char* to = out.data();
    size_t room = out.size();
    iconv(state_, &from, &left, &to, &room);
    text.remove_prefix(text.size() - left);
    return out.size() - room;
  }

 private:
  iconv_t state_;
};

std::optional<std::string> Converted(std::string_view text, const char* from, const char* to) {
  std::string out(4 * text.size(), '\0');
  out.resize(Converter(from, to).Convert(text, out));
  return text.empty() ? std::optional(out) : std::nullopt;
}

class WideText {
 public:
  WideText(Input wide, const char* encoding)
      : wide_(std::move(wide)), encoding_(encoding), converter_(encoding, "UTF-8") {}

  const std::string& name() const { return wide_.name(); }

  size_t Read(std::span<char> out) {
    const std::string_view bytes = wide_.Peek(4);
    std::string_view rest = bytes;
    const size_t written = converter_.Convert(rest, out);
    if (written == 0 && !bytes.empty()) {
      throw InputError("{}: the {} text is damaged or cut short", name(), encoding_);
    }
    wide_.Skip(bytes.size() - rest.size());
    return written;
  }

 private:
  Input wide_;
  const char* encoding_;
  Converter converter_;
};

template <class Reader, class... Arguments>
Input Through(Arguments&&... arguments) {
  const auto reader = std::make_shared<Reader>(std::forward<Arguments>(arguments)...);
  return {reader->name(), [reader](std::span<char> out) { return reader->Read(out); }};
}

// By the byte-order mark, or else by the zeros that pad ASCII. Null for narrow text.
const char* WideEncoding(std::string_view head) {
  if (head.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (head.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (head.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (head.size() < 4) return nullptr;
  if (head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0) return "UTF-16LE";
  if (head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0) return "UTF-16BE";
  return nullptr;
}

void RefuseForeignFormats(Input& input) {
  constexpr std::string_view kExport = "save the table as CSV";
  constexpr std::string_view kUnpack = "unpack it, or use gzip";
  constexpr std::string_view kProgram =
      "the boltzlab program reads those, and the library does not; save the table as CSV";
  constexpr auto kFormats = std::to_array<std::array<std::string_view, 3>>({
      {"PK\3\4", "an Excel workbook or a zip archive",
       "the boltzlab program reads .xlsx, and the library does not; save the table as CSV, or "
       "unpack it"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook in the old .xls format, or one with a password",
       "save it as .xlsx without a password, or as CSV"},
      {"\x89HDF", "an HDF5 file", kExport},
      {"MATLAB 5.0", "a MATLAB file", kExport},
      {"PAR1\x15", "a Parquet file", kExport},
      {"$FL2@", "an SPSS file", kProgram},
      {"$FL3@", "an SPSS file", kProgram},
      {"RDX3\n", "an R workspace", kExport},
      {"X\n\0\0\0"sv, "an R object", kExport},
      {"ARROW1\0"sv, "a Feather file", kExport},
      {"HEADER RECORD*******LIB", "a SAS transport file", kExport},
      {"\0\0\0\0\0\0\0\0\0\0\0\0\xC2\xEA\x81\x60"sv, "a SAS file", kExport},
      {"BZh91AY", "packed with bzip2", kUnpack},
      {"\3757zXZ", "packed with xz", kUnpack},
      {"\x28\xB5\x2F\xFD", "packed with zstd", kUnpack},
  });
  if (IsStata(input)) throw InputError("{} is a Stata file: {}", input.name(), kProgram);
  for (const auto& [magic, what, advice] : kFormats) {
    if (input.Peek(magic.size()).starts_with(magic)) {
      throw InputError("{} is {}: {}", input.name(), what, advice);
    }
  }
}

}  // namespace

Input Input::FromFile(const std::filesystem::path& path) { return Through<File>(path); }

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

bool IsStata(Input& input) {
  const std::string_view head = input.Peek(11);
  // Before Stata 13: the release of the format, the byte order, and a 1.
  const bool old = head.size() > 3 && head[0] >= 104 && head[0] <= 115 &&
                   (head[1] == 1 || head[1] == 2) && head[2] == 1;
  return old || head.starts_with("<stata_dta>");
}

Input Unpacked(Input raw) {
  if (raw.Peek(2).starts_with("\x1F\x8B")) return Through<Gunzip>(std::move(raw));
  return raw;
}

Input Decoded(Input raw) {
  raw = Unpacked(std::move(raw));
  RefuseForeignFormats(raw);
  if (const char* encoding = WideEncoding(raw.Peek(4))) {
    raw = Through<WideText>(std::move(raw), encoding);
  }
  if (raw.Peek(3).starts_with("\xEF\xBB\xBF")) raw.Skip(3);
  return raw;
}

std::string ToUtf8(std::string_view text) {
  const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  if (ascii || Converted(text, "UTF-8", "UTF-16LE")) return std::string(text);
  if (auto western = Converted(text, "WINDOWS-1252", "UTF-8")) return *std::move(western);
  return Converted(text, "ISO-8859-1", "UTF-8").value_or("");
}

}  // namespace boltzlab
