#include "sheets/encoding.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "core/base/check.h"

namespace boltzlab {

std::string DecodeText(std::string bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1)
    throw InputError("this system cannot read text in the encoding {}", encoding);
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                    iconv_close);
  std::string text;
  char* in = bytes.data();
  size_t left = bytes.size();
  // A call without input gives up the last letter, which some encodings hold back for an accent.
  for (bool done = false; !done;) {
    std::array<char, 256> chunk{};
    char* out = chunk.data();
    size_t room = chunk.size();
    done = left == 0;
    const size_t result = iconv(converter.get(), done ? nullptr : &in, &left, &out, &room);
    const int problem = result == static_cast<size_t>(-1) ? errno : 0;
    text.append(chunk.data(), out);
    if (problem == EINVAL) left = 0;
    if (problem != EILSEQ) continue;
    text += "\uFFFD";
    ++in;
    --left;
  }
  return text;
}

}  // namespace boltzlab
