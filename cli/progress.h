// Shows a run's progress on standard error: a bar on a terminal, and plain lines in a log.
#ifndef BOLTZLAB_CLI_PROGRESS_H_
#define BOLTZLAB_CLI_PROGRESS_H_

#include <string>

#include "experiments/harness/executor.h"

namespace boltzlab {

class ProgressView {
 public:
  explicit ProgressView(bool terminal) : terminal_(terminal) {}

  // The text to write now, which is usually none.
  std::string Update(const Progress& progress);

 private:
  bool terminal_;
  double shown_at_s_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_PROGRESS_H_
