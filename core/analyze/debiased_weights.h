// The weight of every pair in every resample, as if no edges had been selected.
//
// A resample's own network has 0 for a pair that it does not select, and makes up for that in the
// edges that it does. So its percentiles say little of the true weight. Instead, each end of a pair
// is regressed on the other end and on the other variables, by a Newton step from the fit: a
// debiased estimate, in the sense of van de Geer et al. (2014). A resample moves that estimate by
// the influence of the rows that it repeats and leaves out.
#ifndef BOLTZLAB_CORE_ANALYZE_DEBIASED_WEIGHTS_H_
#define BOLTZLAB_CORE_ANALYZE_DEBIASED_WEIGHTS_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/model/machine.h"

namespace boltzlab {

// The Clusters that a resample draws, by its number.
using Resampler = std::function<std::vector<size_t>(size_t resample)>;

class DebiasedWeights {
 public:
  DebiasedWeights() = default;
  // `machine` is the fit of `data` under `options`, and has no hidden units. If the options give a
  // graph, a variable is regressed only on its neighbours there.
  DebiasedWeights(const Context& context, const Observations& data, const BoltzmannMachine& machine,
                  const FitOptions& options, const Resampler& resample, Rng rng);

  bool empty() const { return values_.empty(); }
  // In each resample.
  std::span<const float> Of(Edge pair) const {
    return std::span(values_).subspan(PlaceOf(pair), resamples_);
  }

 private:
  size_t PlaceOf(Edge pair) const {
    return (size_t{pair.b} * (pair.b - 1) / 2 + pair.a) * resamples_;
  }

  size_t resamples_ = 0;
  std::vector<float> values_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_DEBIASED_WEIGHTS_H_
