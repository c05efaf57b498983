#include "core/infer/queries/samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/conditioned_model.h"
#include "core/infer/network.h"
#include "core/infer/sampling/target.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

// Draws the unknown units of one row, a connected group at a time.
class RowImputer {
 public:
  static constexpr size_t kTiny = 6;

  RowImputer(const Network& network, const Observations& data, size_t row, Rng rng,
             BitMatrix& filled)
      : network_(network),
        fields_(network.Fields(data.values.view().row(row))),
        row_(row),
        rng_(rng),
        filled_(filled) {}

  // For up to kTiny units, where making a plan would take longer than listing the states.
  void Enumerate(const Units& units) {
    std::array<double, 1 << kTiny> table{};
    for (size_t k = 0; k < units.size(); ++k) {
      const size_t bit = size_t{1} << k;
      table[bit] = fields_[units[k]];
      for (size_t j = 0; j < k; ++j) {
        const double weight = network_.Weight(units[k], units[j]);
        for (size_t s = 0; s < size_t{1} << j; ++s)
          table[bit + (size_t{1} << j) + s] = table[bit + s] + weight;
      }
      for (size_t s = 0; s < bit; ++s) table[bit + s] += table[s];
    }
    const std::span<double> weights = std::span(table).first(size_t{1} << units.size());
    const double peak = std::ranges::max(weights);
    double total = 0;
    for (double& weight : weights) weight = total += std::exp(weight - peak);
    const auto state =
        std::upper_bound(weights.begin(), weights.end() - 1, total * rng_.Uniform()) -
        weights.begin();
    for (size_t k = 0; k < units.size(); ++k) Set(units[k], (state >> k & 1) != 0);
  }

  // False if no exact method is Affordable.
  bool DrawExactly(const Context& context, const Units& units, double passes) {
    const BoltzmannMachine part = network_.MachineOn(units, fields_);
    const std::optional<ExactPlan> plan = ExactPlan::For(part, passes);
    if (!plan) return false;
    LogZEstimate unused;
    const BitMatrix state = plan->Sample(context, part, 1, rng_.Fork(units[0]), unused);
    for (size_t k = 0; k < units.size(); ++k) Set(units[k], state.Get(0, k));
    return true;
  }

  // It leaves the fields of other groups alone, because no edge leads there.
  // With `settle`, the hidden units first get as many sweeps alone.
  void Sweep(const Units& units, bool settle) {
    constexpr size_t kSweeps = 5;
    std::vector<bool> on;
    for (const uint32_t unit : units) {
      on.push_back(unit < network_.visible() && filled_.Get(row_, unit));
      if (on.back()) network_.Spread(unit, 1, fields_);
    }
    const size_t steps = kSweeps * units.size();
    for (size_t step = settle ? 2 * steps : steps; step-- > 0;) {
      const size_t k = step % units.size();  // Hidden units start off: they go first.
      if (step >= steps && units[k] < network_.visible()) continue;
      const bool next = rng_.Uniform() < Sigmoid(fields_[units[k]]);
      if (next != on[k]) network_.Spread(units[k], next ? 1 : -1, fields_);
      on[k] = next;
      Set(units[k], next);
    }
  }

 private:
  void Set(uint32_t unit, bool on) {
    if (unit < network_.visible()) filled_.Set(row_, unit, on);
  }

  const Network& network_;
  std::vector<double> fields_;
  size_t row_;
  Rng rng_;
  BitMatrix& filled_;
};

}  // namespace

Samples Sample(const Context& context, const BoltzmannMachine& machine, size_t count,
               const InferOptions& options, Rng rng) {
  return ConditionedModel(Network(machine), options).Sample(context, count, machine.visible(), rng);
}

BitMatrix ShortChains(const Kernels& kernels, const BoltzmannMachine& machine,
                      const BitMatrix& start, size_t sweeps, Rng rng) {
  Require(start.columns() == machine.visible(), "ShortChains: rows of {} for {} visible units",
          start.columns(), machine.visible());
  BitMatrix chains(start.rows(), machine.units());
  for (size_t r = 0; r < start.rows(); ++r) {
    std::ranges::copy(start.view().row(r), chains.mutable_view().row(r).begin());
  }
  const Target target(machine);
  GibbsSweeps(kernels, target.couplings, target.bias, {sweeps}, rng, chains.mutable_view());
  return chains.FirstColumns(machine.visible());
}

void Impute(const Context& context, const BoltzmannMachine& machine, const Observations& data,
            Rng rng, BitMatrix& filled) {
  if (data.complete()) return;
  // A fit imputes every row some dozens of times. But a plan of a thousand entries takes little
  // longer than the sweeps would.
  const double passes = std::min(16.0 * static_cast<double>(data.rows()), 0x1p15);
  const Network network(machine);
  context.ForEach(data.rows(), [&](size_t r) {
    if (data.MissingIn(r) == 0) return;
    RowImputer imputer(network, data, r, rng.Fork(r), filled);
    for (const Units& units : network.Components(network.Unknown(data, r))) {
      if (units[0] >= machine.visible()) continue;
      if (units.size() <= RowImputer::kTiny) {
        imputer.Enumerate(units);
      } else if (!imputer.DrawExactly(context.Serial(), units, passes)) {
        imputer.Sweep(units, machine.layers().size() > 1);
      }
    }
  });
}

}  // namespace boltzlab
