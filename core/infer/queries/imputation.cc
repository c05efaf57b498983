#include "core/infer/queries/imputation.h"

#include <algorithm>
#include <mutex>

#include "core/base/check.h"
#include "core/infer/budget.h"
#include "core/infer/conditioned_model.h"
#include "core/infer/queries/deep_rows.h"
#include "core/infer/queries/equal_rows.h"
#include "core/infer/weights.h"

namespace boltzlab {

Samples SampleGiven(const Context& context, const Network& network, const Observations& data,
                    size_t row, size_t count, const InferOptions& options, Rng rng) {
  Require(data.columns() == network.visible(), "SampleGiven: a row of {} for {} visible units",
          data.columns(), network.visible());
  Units units;  // A part that is all hidden has no bearing on the cells.
  for (const Units& part : network.Components(network.Unknown(data, row))) {
    if (part[0] < network.visible()) units.insert(units.end(), part.begin(), part.end());
  }
  std::ranges::sort(units);
  const std::span<const uint64_t> ones = data.values.view().row(row);
  const ConditionedModel model(network, units, network.Fields(ones), options);
  model.RequireModerateParameters();
  Samples samples = model.Sample(context, count, network.visible(), rng);
  for (size_t r = 0; r < count; ++r) {
    const std::span<uint64_t> drawn = samples.rows.mutable_view().row(r);
    for (size_t w = 0; w < ones.size(); ++w) drawn[w] |= ones[w];
  }
  return samples;
}

Imputations DrawImputations(const Context& context, const BoltzmannMachine& machine,
                            const Observations& data, size_t draws, InferOptions options, Rng rng) {
  Require(data.columns() == machine.visible(), "DrawImputations: rows of {} for {} visible units",
          data.columns(), machine.visible());
  Imputations result{BitMatrix(0, data.columns())};
  for (size_t d = 0; d < draws; ++d) result.tables.Append(data.values.view());
  if (data.complete()) return result;
  const Network network(machine);
  const BitMatrix known_rows = SpacedRows(data.values, 256);
  options.known_rows = &known_rows;
  options.passes = kRowPasses;
  InferOptions of_deep = options;
  of_deep.passes = kDeepRowPasses;
  const RowGroups groups(data);
  const DeepRows deep(machine, network, data, groups.size(), of_deep);
  std::mutex mutex;
  Stage stage(context, "imputing", static_cast<double>(groups.size()));
  context.ForEach(groups.size(), [&](size_t g) {
    const std::span<const size_t> rows = groups[g];
    if (data.MissingIn(rows[0]) == 0) return stage.Advance();
    const size_t count = rows.size() * draws;
    std::optional<Samples> quick = deep.Draw(context, rows[0], count, rng.Fork(rows[0]));
    const Samples samples =
        quick ? std::move(*quick)
              : SampleGiven(context, network, data, rows[0], count, options, rng.Fork(rows[0]));
    for (size_t k = 0; k < samples.rows.rows(); ++k) {
      const size_t place = k / rows.size() * data.rows() + rows[k % rows.size()];
      std::ranges::copy(samples.rows.view().row(k),
                        result.tables.mutable_view().row(place).begin());
    }
    stage.Advance();
    if (samples.exact) return;
    const std::lock_guard lock(mutex);
    result.annealed_rows += rows.size();
    if (samples.converged) return;
    result.unconverged_rows.insert(result.unconverged_rows.end(), rows.begin(), rows.end());
  });
  std::ranges::sort(result.unconverged_rows);
  return result;
}

}  // namespace boltzlab
