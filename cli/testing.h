// Runs the built program as a user would, for tests only.
#ifndef BOLTZLAB_CLI_TESTING_H_
#define BOLTZLAB_CLI_TESTING_H_

#include <sys/wait.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "core/base/text.h"

namespace boltzlab {

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

inline std::string ShellWord(const std::string& word) {
  return "'" + ReplaceAll(word, "'", "'\\''") + "'";
}

inline Ran RunShell(const std::string& command) {
  const ScratchFolder folder;
  const std::string line = "(" + command + ") </dev/null >" + ShellWord(folder / "out") + " 2>" +
                           ShellWord(folder / "err");
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), ReadFile(folder / "out"), ReadFile(folder / "err")};
}

inline std::string BoltzlabCommand(const std::vector<std::string>& arguments) {
  std::string command = ShellWord(BOLTZLAB_PROGRAM);
  for (const std::string& argument : arguments) command += " " + ShellWord(argument);
  return command;
}

inline Ran Boltzlab(const std::vector<std::string>& arguments) {
  return RunShell(BoltzlabCommand(arguments));
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_TESTING_H_
