// What the commands that analyse a network share.
#ifndef BOLTZLAB_CLI_ANALYSIS_FLAGS_H_
#define BOLTZLAB_CLI_ANALYSIS_FLAGS_H_

#include <span>
#include <string>

#include "cli/command.h"
#include "cli/fit_flags.h"
#include "core/model/centralities.h"

namespace boltzlab {

Flag CommunitiesFlag(std::string& path);
// None if `path` is empty. Prints the diagnostics.
Communities LoadCommunities(const std::string& path, std::span<const Variable> variables);

// As AddFitFlags, for a command that repeats the fit in its own way, and so has no --bootstrap.
void AddRefitFlags(Command& command, SharedFitFlags& flags);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_ANALYSIS_FLAGS_H_
