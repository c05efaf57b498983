// Results go to standard output, and everything else to standard error.
#ifndef BOLTZLAB_CLI_CONSOLE_H_
#define BOLTZLAB_CLI_CONSOLE_H_

#include <string>
#include <string_view>

#include "core/base/diagnostic.h"

namespace boltzlab {

// To standard output, as it is. Throws InputError if that cannot be written.
void Print(std::string_view text);

// "boltzlab: message" on standard error, as one line whatever `message` holds.
void Notice(std::string_view message);

// With options spelled as flags.
std::string Worded(const Diagnostic& diagnostic);
void NoticeAll(const Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_CONSOLE_H_
