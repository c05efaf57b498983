// Results go to standard output, and everything else to standard error.
#ifndef BOLTZLAB_CLI_CONSOLE_H_
#define BOLTZLAB_CLI_CONSOLE_H_

#include <string_view>

namespace boltzlab {

// To standard output, as it is. Throws InputError if that cannot be written.
void Print(std::string_view text);

// "boltzlab: message" on standard error, as one line whatever `message` holds.
void Notice(std::string_view message);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_CONSOLE_H_
