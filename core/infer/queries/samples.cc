#include "core/infer/queries/samples.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/queries/rows.h"
#include "core/infer/weights.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

// The Gibbs sweeps after which the `missing` cells have forgotten their start, by Dobrushin's
// bound.
std::optional<size_t> SweepsToForget(const CompiledModel& model, BitRows missing) {
  constexpr double kForgotten = 0.01;
  constexpr double kMostInfluence = 0.5;
  double most = kForgotten;
  ForEachOne(missing.row(0), [&](size_t cell) {
    double influence = 0;
    for (const auto [other, weight] : model.links(cell))
      influence += std::abs(weight) / 4 * static_cast<int>(missing.Get(0, other));
    most = std::max(most, influence);
  });
  if (most > kMostInfluence) return std::nullopt;
  return static_cast<size_t>(std::ceil(std::log(kForgotten) / std::log(most)));
}

void SweepMissing(const CompiledModel& model, BitRows missing, Rng& rng, MutableBitRows row) {
  ForEachOne(missing.row(0), [&](size_t cell) {
    double field = model.biases()[cell];
    for (const auto [other, weight] : model.links(cell))
      field += weight * static_cast<int>(row.Get(0, other));
    row.Set(0, cell, rng.Uniform() < Sigmoid(field));
  });
}

}  // namespace

Samples Sample(const Context& context, const BoltzmannMachine& machine, size_t count,
               const InferOptions& options, Rng rng) {
  return ConditionedModel(machine, options).Sample(context, count, machine.visible(), rng);
}

BitMatrix ShortChains(const Kernels& kernels, const BoltzmannMachine& machine,
                      const BitMatrix& start, size_t sweeps, Rng rng) {
  Require(start.columns() == machine.visible(), "ShortChains: rows of {} for {} visible units",
          start.columns(), machine.visible());
  BitMatrix chains(start.rows(), machine.units());
  for (size_t r = 0; r < start.rows(); ++r) {
    std::ranges::copy(start.view().row(r), chains.mutable_view().row(r).begin());
  }
  const CompiledModel model(machine);
  GibbsSweeps(kernels, model.couplings(), model.float_biases(), {sweeps}, rng,
              chains.mutable_view());
  return chains.FirstColumns(machine.visible());
}

Imputations DrawImputations(const Context& context, const BoltzmannMachine& machine,
                            const Observations& data, size_t draws, InferOptions options, Rng rng) {
  Imputations result{{}, BitMatrix(0, data.columns())};
  for (size_t d = 0; d < draws; ++d) result.tables.Append(data.values.view());
  std::vector<size_t> incomplete = Indices(data.rows());
  std::erase_if(incomplete, [&](size_t r) { return data.MissingIn(r) == 0; });
  const RowGroups groups(data, std::move(incomplete));
  const auto answer = [&](size_t g, const ConditionedModel& given) {
    const std::span<const size_t> rows = groups[g];
    const Samples samples =
        given.Sample(context, rows.size() * draws, data.columns(), rng.Fork(rows[0]));
    for (size_t k = 0; k < samples.rows.rows(); ++k) {
      const size_t place = k / rows.size() * data.rows() + rows[k % rows.size()];
      std::ranges::copy(samples.rows.view().row(k),
                        result.tables.mutable_view().row(place).begin());
    }
    return RowVerdict{samples.exact, samples.converged};
  };
  options.precision *= kPrecisionOfDraws;
  options.passes = kRowPasses;
  options.refuse_large = true;
  static_cast<EstimatedRows&>(result) =
      AnswerRows(context, CompiledModel(machine), data, groups, {"imputing", options, {}, answer});
  return result;
}

void Impute(const Context& context, const BoltzmannMachine& machine, const Observations& data,
            Rng rng, BitMatrix& filled) {
  constexpr size_t kSweeps = 5;
  if (data.complete()) return;
  // A fit imputes every row some dozens of times. But a plan of a thousand entries takes little
  // longer than the sweeps would.
  const double passes = std::min(16.0 * static_cast<double>(data.rows()), 0x1p15);
  const CompiledModel model(machine);
  context.ForEach(data.rows(), [&](size_t r) {
    if (data.MissingIn(r) == 0) return;
    Rng draws = rng.Fork(r);
    const BitRows missing = data.missing.view().Slice(r, 1);
    if (const auto sweeps = model.hidden() == 0 ? SweepsToForget(model, missing) : std::nullopt) {
      for (size_t sweep = 0; sweep < *sweeps; ++sweep)
        SweepMissing(model, missing, draws, filled.mutable_view().Slice(r, 1));
      return;
    }
    ChainState state(model, data.values.view().row(r));
    for (const Units& units : model.Components(UnknownIn(model, data, r))) {
      if (units[0] >= model.visible()) continue;
      if (units.size() == 1) {
        state.Redraw(units[0], draws);
        continue;
      }
      // No edge leads here from another group, so these are the fields of the known cells.
      const BoltzmannMachine part = model.MachineOn(units, state.fields());
      if (const std::optional<ExactPlan> plan = ExactPlan::For(part, passes)) {
        const Samples drawn = plan->Sample(context.Serial(), part, 1, draws.Fork(units[0]));
        ForEachOne(drawn.rows.view().row(0), [&](size_t k) { state.Set(units[k], true); });
        continue;
      }
      const auto cells = std::span(units).first(part.visible());
      for (const uint32_t cell : cells) state.Set(cell, filled.Get(r, cell));
      // Hidden units start off, so they go first. If they are joined, they first settle alone.
      for (size_t sweep = part.HasHiddenEdges() ? 2 * kSweeps : kSweeps; sweep-- > 0;) {
        for (size_t k = units.size(); k-- > (sweep < kSweeps ? 0 : cells.size());) {
          state.Redraw(units[k], draws);
        }
      }
    }
    state.CopyTo(r, filled);
  });
}

}  // namespace boltzlab
