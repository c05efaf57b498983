// The flags that say which tasks a run has, which `reproduce` and `profile` share.
#ifndef BOLTZLAB_CLI_JOB_FLAGS_H_
#define BOLTZLAB_CLI_JOB_FLAGS_H_

#include <string>
#include <vector>

#include "cli/command.h"
#include "experiments/run/job.h"

namespace boltzlab {

struct JobFlags {
  JobOptions job;
  std::string data;
  std::string corpus;
  bool offline = false;
  bool require_data = false;
  std::string kernels = "auto";

  // Puts them before the command's own flags.
  void AddTo(Command& command);

  Kernels ChosenKernels() const;
  DataOptions ChosenData() const;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_JOB_FLAGS_H_
