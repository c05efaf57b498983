// A stream of bytes with look-ahead, and the layers that turn what is on disk into plain UTF-8.
// Nothing here seeks or holds more than it is asked to, so pipes and huge files work alike.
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

  Input(std::string name, Source source) : name_(std::move(name)), source_(std::move(source)) {}
  // "-" is standard input.
  static Input FromFile(const std::filesystem::path& path);
  // `bytes` must outlive the result.
  static Input FromBytes(std::string name, std::string_view bytes);

  // For messages.
  const std::string& name() const { return name_; }

  // At least the next `count` bytes, or all that are left. Valid until the next Peek.
  std::string_view Peek(size_t count);
  // Passes over bytes that Peek has shown.
  void Skip(size_t count) { start_ += count; }

 private:
  std::string name_;
  Source source_;
  std::string buffer_;
  size_t start_ = 0;
  bool ended_ = false;
};

// Only peeks.
bool IsStata(Input& input);

// Undoes gzip.
Input Unpacked(Input raw);

// Undoes gzip, turns UTF-16 and UTF-32 into UTF-8, and drops a byte-order mark. Refuses the formats
// that people mistake for text, such as a workbook, by name.
Input Decoded(Input raw);

// `text` if it is valid UTF-8, and otherwise what it says in Windows-1252 or Latin-1.
std::string ToUtf8(std::string_view text);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_INPUT_H_
