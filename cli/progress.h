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
  // Stages follow one another, and one that ends within a second is never shown.
  std::string UpdateStage(const StageProgress& progress);

 private:
  bool IsDue(double elapsed_s) const;
  std::string Line(double share, double elapsed_s, std::string_view what);

  bool terminal_;
  double shown_at_s_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_PROGRESS_H_
