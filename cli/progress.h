// Shows progress on standard error: a bar on a terminal, and plain lines in a log.
#ifndef BOLTZLAB_CLI_PROGRESS_H_
#define BOLTZLAB_CLI_PROGRESS_H_

#include <string>

#include "core/kernels/context.h"
#include "experiments/harness/executor.h"

namespace boltzlab {

class ProgressView {
 public:
  explicit ProgressView(bool terminal) : terminal_(terminal) {}

  // The text to write now, which is usually none.
  std::string Update(const Progress& progress);
  // Stages follow one another, and a job that ends within a second is never shown.
  std::string UpdateStage(const StageProgress& progress);

 private:
  std::string Line(double share, double elapsed_s, double left_s, std::string_view what);

  bool terminal_;
  double shown_at_s_ = 0;
  double earlier_s_ = 0;  // The time of the stages that have ended.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_PROGRESS_H_
