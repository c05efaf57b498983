// What every learner returns: why it stopped.
#ifndef BOLTZLAB_CORE_BASE_FIT_SUMMARY_H_
#define BOLTZLAB_CORE_BASE_FIT_SUMMARY_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace boltzlab {

enum class StopReason : uint8_t {
  kConverged,
  // The likelihood keeps rising along some direction, as when two columns are equal. The parameters
  // are finite, and the likelihood is within the tolerance of its supremum.
  kNoFiniteMaximum,
  kIterationLimit,
  kScheduleFinished,  // A stochastic learner took all of its steps.
  kDiverged,
};

constexpr std::string_view Describe(StopReason reason) {
  switch (reason) {
    case StopReason::kConverged:
      return "converged";
    case StopReason::kNoFiniteMaximum:
      return "the likelihood has no finite maximum";
    case StopReason::kIterationLimit:
      return "reached the limit on iterations";
    case StopReason::kScheduleFinished:
      return "finished its schedule";
    case StopReason::kDiverged:
      break;
  }
  return "diverged";
}

struct FitSummary {
  StopReason reason = StopReason::kIterationLimit;
  size_t iterations = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_FIT_SUMMARY_H_
