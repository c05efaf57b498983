// A stream of bytes with look-ahead, and its decoding into UTF-8. It holds no more than it is asked
// to, so pipes and huge files work alike.
#ifndef BOLTZLAB_CORE_IO_INPUT_H_
#define BOLTZLAB_CORE_IO_INPUT_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace boltzlab {

class Input {
 public:
  // Fills the front of its argument and returns how many bytes that was; 0 at the end.
  using Source = std::function<size_t(std::span<char>)>;

  Input(std::string name, Source source, std::string encoding = "UTF-8")
      : name_(std::move(name)), encoding_(std::move(encoding)), source_(std::move(source)) {}
  // "-" is standard input. A gzipped file is unpacked.
  static Input FromFile(const std::filesystem::path& path);
  // `bytes` must outlive the result.
  static Input FromBytes(std::string name, std::string_view bytes);

  // Both are for messages.
  const std::string& name() const { return name_; }
  const std::string& encoding() const { return encoding_; }

  // At least the next `count` bytes, or all that are left. Valid until the next Peek.
  std::string_view Peek(size_t count);
  // Passes over bytes that Peek has shown.
  void Skip(size_t count) { start_ += count; }

 private:
  std::string name_;
  std::string encoding_;
  Source source_;
  std::string buffer_;
  size_t start_ = 0;
  bool ended_ = false;
};

// The text as UTF-8, without a byte-order mark. Such a mark names the encoding; without one it is
// `encoding`, or UTF-8 if that is empty. Bytes that do not decode come out as invalid UTF-8, so
// that the reader of the text can name their place.
Input Decoded(Input raw, std::string encoding = "");

// As UTF-8, with U+FFFD for each byte that `encoding` does not allow.
std::string DecodeText(std::string_view bytes, const std::string& encoding);

// The length of the longest start of `text` that is valid UTF-8.
size_t Utf8Length(std::string_view text);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_INPUT_H_
