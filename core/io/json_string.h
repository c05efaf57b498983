// A person's text within JSON that is otherwise written by formatting.
#ifndef BOLTZLAB_CORE_IO_JSON_STRING_H_
#define BOLTZLAB_CORE_IO_JSON_STRING_H_

#include <string>
#include <string_view>

namespace boltzlab {

// With its quotes.
std::string JsonString(std::string_view text);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_JSON_STRING_H_
