// Text in an encoding that its file names.
#ifndef BOLTZLAB_SHEETS_ENCODING_H_
#define BOLTZLAB_SHEETS_ENCODING_H_

#include <string>

namespace boltzlab {

// As UTF-8, with U+FFFD for each byte that `encoding` does not allow. A character that the end of
// the text cuts short is left out. Throws InputError if iconv does not know the encoding.
std::string DecodeText(std::string bytes, const std::string& encoding);

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_ENCODING_H_
