// A subcommand as plain data. Only main.cc turns these into a CLI11 parser, so that a command is
// its flags and its printing and nothing else.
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

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  // A word in capitals, such as DIR, is positional. What a target holds beforehand is the default.
  std::vector<Option> flags;
  std::vector<std::string> required;  // The names of flags.
  // Owns what the flags point to. An InputError that it throws becomes one line and status 2.
  std::function<ExitStatus()> run;
};

// Those of reproduce.cc, runs.cc and bound.cc; and those on a person's own table or model.
std::vector<Command> JobCommands();
std::vector<Command> RunCommands();
Command BoundCommand();
std::vector<Command> OwnDataCommands();

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_COMMAND_H_
