#include "core/infer/partition.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/fringe.h"
#include "core/infer/target.h"
#include "core/infer/thinning.h"
#include "core/infer/two_sided.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// The known rows' cells of those `units` that are visible.
BitMatrix KnownRowsOf(const BitMatrix* known_rows, const Units& units) {
  constexpr size_t kMostRows = 1 << 15;
  if (known_rows == nullptr || units[0] >= known_rows->columns()) return {};
  BitMatrix rows = SpacedRows(*known_rows, kMostRows);
  const std::vector<size_t> columns(units.begin(), std::ranges::lower_bound(units, rows.columns()));
  if (columns.size() < rows.columns()) rows.KeepColumns(columns);
  return rows;
}

// Copies the visible ones of a part's `units` to their places.
void Scatter(const BitMatrix& part, const Units& units, BitMatrix& rows) {
  for (size_t r = 0; r < rows.rows(); ++r) {
    ForEachOne(part.view().row(r), [&](size_t k) {
      if (units[k] < rows.columns()) rows.Set(r, units[k], true);
    });
  }
}

struct AnnealedPart {
  LogZEstimate log_z;
  Thinned draws;
};

// `units` are the part's among the known rows. It makes `count` draws.
AnnealedPart AnnealWhole(const Context& context, const BoltzmannMachine& part, const Units& units,
                         const InferOptions& asked, size_t count, Rng rng) {
  const BitMatrix known_rows = KnownRowsOf(asked.known_rows, units);
  InferOptions options = asked;
  options.known_rows = &known_rows;
  const Target target(part);
  Annealed annealed = AnnealBothWays(context, target, options, rng);
  const LogZEstimate log_z = annealed.log_z;
  if (count == 0) return {log_z};
  return {log_z, Thin(context, target, std::move(annealed), count, options, rng.Fork("thin"))};
}

// The same, with the part's fringe summed out exactly.
AnnealedPart AnnealCore(const Context& context, const BoltzmannMachine& part, const Units& units,
                        const InferOptions& options, size_t count, Rng rng) {
  const Fringe fringe(part);
  Units core;
  for (const uint32_t k : fringe.core_units()) core.push_back(units[k]);
  AnnealedPart result = AnnealWhole(context, fringe.core(), core, options, count, rng);
  result.log_z.Add(LogZEstimate::Exact(fringe.log_factor(), InferMethod::kElimination));
  result.draws.rows = fringe.Complete(context, result.draws.rows, rng.Fork("fringe"));
  return result;
}

LogZEstimate AnnealPart(const Context& context, const BoltzmannMachine& part, const Units& units,
                        const InferOptions& options, Rng rng, DrawnRows* draws) {
  const auto anneal = options.force_approximate || part.hidden() > 0 ? AnnealWhole : AnnealCore;
  const AnnealedPart result =
      anneal(context, part, units, options, draws != nullptr ? draws->rows.rows() : 0, rng);
  if (draws != nullptr) {
    Scatter(result.draws.rows, units, draws->rows);
    draws->effective = std::min(draws->effective, result.draws.effective);
    const std::vector<double>& weights = result.draws.weights;
    if (!weights.empty()) draws->weights.resize(weights.size(), 1);
    for (size_t r = 0; r < weights.size(); ++r) draws->weights[r] *= weights[r];
  }
  return result.log_z;
}

}  // namespace

LogZEstimate SumOut(const Context& context, const Network& network, const Units& units,
                    std::span<const double> fields, const InferOptions& options, Rng rng,
                    DrawnRows* draws) {
  LogZEstimate sum;
  std::vector<std::pair<Units, BoltzmannMachine>> costly;
  for (Units& component : network.Components(units)) {
    const uint32_t first = component[0];
    if (component.size() == 1) {
      sum.Add(LogZEstimate::Exact(Softplus(fields[first]), InferMethod::kEnumeration));
      if (draws == nullptr || first >= network.visible()) continue;
      Rng coins = rng.Fork(first);
      const double chance = Sigmoid(fields[first]);
      for (size_t r = 0; r < draws->rows.rows(); ++r)
        draws->rows.Set(r, first, coins.Uniform() < chance);
      continue;
    }
    BoltzmannMachine part = network.MachineOn(component, fields);
    const std::optional<ExactPlan> plan =
        options.force_approximate ? std::nullopt : ExactPlan::For(part, options.passes);
    if (!plan) {
      costly.emplace_back(std::move(component), std::move(part));
    } else if (draws == nullptr) {
      sum.Add(plan->LogZ(context, part));
    } else {
      LogZEstimate log_z;
      Scatter(plan->Sample(context, part, draws->rows.rows(), rng.Fork(first), log_z), component,
              draws->rows);
      sum.Add(log_z);
    }
  }
  InferOptions each = options;
  each.precision /= std::sqrt(static_cast<double>(std::max<size_t>(costly.size(), 1)));
  for (const auto& [component, part] : costly) {
    sum.Add(AnnealPart(context, part, component, each, rng.Fork(component[0]), draws));
  }
  return sum;
}

LogZEstimate FindLogZ(const Context& context, const BoltzmannMachine& machine,
                      const InferOptions& options, Rng rng) {
  RequireUsable(options, machine);
  const Network network(machine);
  return SumOut(context, network, network.AllUnits(), network.biases(), options, rng);
}

void RequireUsable(const InferOptions& options, const BoltzmannMachine& machine) {
  Require(options.precision > 0, "the precision must be above 0, not {}", options.precision);
  if (options.known_rows == nullptr) return;
  Require(options.known_rows->columns() == machine.visible(),
          "known rows of {} for {} visible units", options.known_rows->columns(),
          machine.visible());
}

}  // namespace boltzlab
