// A subcommand as plain data. Only main.cc turns these into a CLI11 parser, so that a command's
// file holds its flags and its printing and nothing else.
#ifndef BOLTZLAB_CLI_COMMAND_H_
#define BOLTZLAB_CLI_COMMAND_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/base/option.h"

namespace boltzlab {

enum class ExitStatus : uint8_t {
  kDone = 0,
  kFailed = 1,  // A check or a task.
  kBadInput = 2,
  kNotConverged = 3,  // The result was written all the same.
  kInterrupted = 130,
};

struct Flag {
  std::string name;  // "--out", "-o,--output", or "DIR" for a positional argument.
  // What it holds beforehand is the default. A bool takes no value, a list of texts may be
  // repeated, and one of numbers has commas.
  OptionTarget target;
  std::string help;
  std::vector<std::string> choices;  // Empty for any value.
  bool required = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Flag> flags;
  // Owns what the flags point to. An InputError that it throws becomes one line and status 2.
  std::function<ExitStatus()> run;
};

// A flag for each option, whose help gives the default.
void AddFlags(Command& command, const std::vector<Option>& options);

// The names that a repeatable option was given, each value being a comma-separated list.
std::vector<std::string> SplitNames(const std::vector<std::string>& lists);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_COMMAND_H_
