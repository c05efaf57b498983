#include "core/select/density.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

Selection KeepSparseOrDense(const Context& context, const Observations& data,
                            const FitOptions& options, Rng rng) {
  return SelectAsChosen(
      context, data, options,
      options.density ? *options.density : ChooseDensity(context, {&data, 1}, options, rng));
}

}  // namespace

Selector AutoSelector() {
  return {.name = "auto", .options = {"gamma", "rule"}, .select = KeepSparseOrDense};
}

}  // namespace boltzlab
