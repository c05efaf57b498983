#include "core/select/density.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

Selection KeepSparseOrDense(const Context& context, const Observations& data,
                            const FitOptions& options, Rng rng) {
  const DensityChoice choice =
      options.density ? *options.density : ChooseDensity(context, {&data, 1}, options, rng);
  if (choice.dense && DenseGraphIsFull(data.columns()))
    return {{data.columns(), 0, DenseGraph(context, data, {})}};
  Selection selection = SparseGraph(context, data, options);
  if (choice.dense)
    selection.machine = {data.columns(), 0, DenseGraph(context, data, selection.machine.edges())};
  return selection;
}

}  // namespace

Selector AutoSelector() {
  return {.name = "auto", .options = {"gamma", "rule"}, .select = KeepSparseOrDense};
}

}  // namespace boltzlab
