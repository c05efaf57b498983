// Intervals and tests from the draws of a bootstrap. Without draws, every result is empty.
#ifndef BOLTZLAB_CORE_ANALYZE_UNCERTAINTY_H_
#define BOLTZLAB_CORE_ANALYZE_UNCERTAINTY_H_

#include <cstdint>
#include <vector>

#include "core/analyze/bootstrap.h"
#include "core/model/centralities.h"
#include "core/model/uncertainty.h"

namespace boltzlab {

// kEverChosen are the pairs that are an edge of the fit or of some resample.
enum class WhichPairs : uint8_t { kEverChosen, kAll };

// There are no centralities beside hidden units. An index has no interval where it has no value.
Uncertainty UncertaintyOf(const Context& context, const FitOptions& options,
                          const BootstrapResult& bootstrap, WhichPairs which,
                          const Communities& communities = {});

// Between each two edges of the fit, and then each two variables under each index. They are not
// adjusted for their number. There are none beside hidden units.
std::vector<DifferenceTests> TestDifferences(const Context& context,
                                             const BootstrapResult& bootstrap,
                                             const Communities& communities = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_UNCERTAINTY_H_
