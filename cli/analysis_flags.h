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

// As AddFitFlags, for a command that repeats the fit of a network in its own way. It has no flags
// for a bootstrap, for hidden units or for a search.
void AddRefitFlags(Command& command, SharedFitFlags& flags);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_ANALYSIS_FLAGS_H_
