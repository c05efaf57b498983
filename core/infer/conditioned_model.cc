#include "core/infer/conditioned_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/budget.h"
#include "core/infer/exact/partial_elimination.h"
#include "core/infer/sampling/annealer.h"
#include "core/infer/sampling/target.h"
#include "core/infer/sampling/thinning.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// A unit whose parameters add up to more is rounded by a thousandth of a nat in single precision.
constexpr double kLargestAnnealed = 1e4;

bool HasLargeParameters(const BoltzmannMachine& machine) {
  std::vector<double> sizes(machine.units());
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::abs(machine.biases()[i]);
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double size = std::abs(machine.weights()[e++]);
    sizes[a] += size;
    sizes[b] += size;
  }
  return std::ranges::max(sizes) > kLargestAnnealed;
}

// The known rows' cells of those `units` that are visible.
BitMatrix KnownRowsOf(const BitMatrix* known_rows, const Units& units) {
  constexpr size_t kMostRows = 1 << 15;
  if (known_rows == nullptr || units[0] >= known_rows->columns()) return {};
  BitMatrix rows = SpacedRows(*known_rows, kMostRows);
  const std::vector<size_t> columns(units.begin(), std::ranges::lower_bound(units, rows.columns()));
  if (columns.size() < rows.columns()) rows.KeepColumns(columns);
  return rows;
}

// Copies the states of a part's `units` to their columns, where `rows` has them.
void Scatter(const BitMatrix& part, const Units& units, BitMatrix& rows) {
  for (size_t r = 0; r < rows.rows(); ++r) {
    ForEachOne(part.view().row(r), [&](size_t k) {
      if (units[k] < rows.columns()) rows.Set(r, units[k], true);
    });
  }
}

// ln Z of a part, and `count` states of all of its units. `units` are their numbers in the network.
Samples AnnealPart(const Context& context, const BoltzmannMachine& part, const Units& units,
                   const InferOptions& options, size_t count, Rng rng) {
  // Whoever asks for annealing gets it of the whole part.
  const PartialElimination fringe(part,
                                  options.method == MethodChoice::kAnnealing ? 0 : part.units());
  Units core;
  for (const uint32_t k : fringe.core_units()) core.push_back(units[k]);
  const Target target(fringe.core());
  const AnnealingOptions tuning = AnnealingOptions::For(target, options);
  Annealed annealed = Anneal(context, target, KnownRowsOf(options.known_rows, core), tuning, rng);
  Samples samples{.log_z = annealed.log_z};
  samples.log_z.Add(LogZEstimate::Exact(fringe.log_factor(), InferMethod::kElimination));
  if (count == 0) return samples;
  ThinnedChains drawn =
      Thin(context, target, std::move(annealed), count, options.weighted, tuning, rng.Fork("thin"));
  samples.rows = fringe.Complete(context, drawn.rows, rng.Fork("fringe"));
  samples.effective = drawn.effective;
  samples.weights = std::move(drawn.weights);
  return samples;
}

}  // namespace

Quantity Batches::Mean(std::span<const double> means, double variance) const {
  const Moments moments = MomentsOf(means);
  const double within = std::sqrt(variance / effective);
  return {moments.mean, log_z.exact() ? within : std::max(within, moments.se())};
}

Quantity Batches::Share(std::span<const double> shares) const {
  const double smoothed = (MomentsOf(shares).mean * effective + 2) / (effective + 4);
  return Mean(shares, smoothed * (1 - smoothed));
}

ConditionedModel::ConditionedModel(const Network& network, const Units& unknown,
                                   std::span<const double> fields, const InferOptions& options)
    : options_(options) {
  Require(options.precision > 0, "the precision must be above 0, not {}", options.precision);
  if (options.known_rows != nullptr) {
    Require(options.known_rows->columns() == network.visible(),
            "known rows of {} for {} visible units", options.known_rows->columns(),
            network.visible());
  }
  AddParts(network, unknown, fields);
  // The annealed parts share the precision.
  const auto annealed = std::ranges::count_if(parts_, [](const Part& part) { return !part.plan; });
  options_.precision /= std::sqrt(std::max(static_cast<double>(annealed), 1.0));
}

void ConditionedModel::AddParts(const Network& network, const Units& units,
                                std::span<const double> fields) {
  for (Units& component : network.Components(units)) {
    if (component.size() == 1) {
      isolated_.push_back({component[0], fields[component[0]]});
      continue;
    }
    BoltzmannMachine machine = network.MachineOn(component, fields);
    std::optional<ExactPlan> plan = options_.method == MethodChoice::kAnnealing
                                        ? std::nullopt
                                        : ExactPlan::For(machine, options_.passes);
    if (!plan) {
      std::vector<double> settled(fields.begin(), fields.end());
      const Units uncertain = SettleCertainUnits(network, component, settled);
      if (uncertain.size() < component.size()) {
        AddParts(network, uncertain, settled);
        continue;
      }
      if (options_.method == MethodChoice::kExact) {
        plan = ExactPlan::Demand(machine);
      } else if (options_.method == MethodChoice::kAuto && HasLargeParameters(machine)) {
        plan = ExactPlan::For(machine, kWholeJobPasses);  // Annealing would blur them.
      }
    }
    parts_.push_back({std::move(component), std::move(machine), std::move(plan)});
  }
}

// Strong evidence can give a unit a field that no state of its neighbours outweighs. Annealing, in
// single precision, would lose the small fields beside it. So such a unit becomes an isolated one,
// and its weights go into its neighbours' fields. Returns the other units.
Units ConditionedModel::SettleCertainUnits(const Network& network, const Units& units,
                                           std::vector<double>& fields) {
  constexpr double kCertain = 50;  // In log odds: far beyond the last bit of a double.
  std::vector<uint8_t> is_free(fields.size());
  for (const uint32_t unit : units) is_free[unit] = 1;
  std::vector<double> rise(fields.size());  // The most that free neighbours can add to a field,
  std::vector<double> fall(fields.size());  // and take from it.
  for (const uint32_t unit : units) {
    for (const auto [other, weight] : network.links(unit)) {
      if (is_free[other] != 0) (weight > 0 ? rise : fall)[unit] += std::abs(weight);
    }
  }
  for (Units waiting = units; !waiting.empty();) {
    const uint32_t unit = waiting.back();
    waiting.pop_back();
    const bool on = fields[unit] - fall[unit] > kCertain;
    if (is_free[unit] == 0 || (!on && fields[unit] + rise[unit] >= -kCertain)) continue;
    is_free[unit] = 0;
    isolated_.push_back({unit, fields[unit]});
    if (on) network.Spread(unit, 1, fields);
    for (const auto [other, weight] : network.links(unit)) {
      if (is_free[other] == 0) continue;
      (weight > 0 ? rise : fall)[other] -= std::abs(weight);
      waiting.push_back(other);
    }
  }
  Units uncertain = units;
  std::erase_if(uncertain, [&](uint32_t unit) { return is_free[unit] == 0; });
  return uncertain;
}

bool ConditionedModel::exact() const {
  return std::ranges::all_of(parts_, [](const Part& part) { return part.plan.has_value(); });
}

void ConditionedModel::RequireModerateParameters() const {
  for (const Part& part : parts_) {
    if (part.plan || !HasLargeParameters(part.machine)) continue;
    throw InputError(Diagnostic{
        .code = "too-large-to-anneal",
        .message = fmt::format("{} unknown units are not summed exactly, and cannot be annealed "
                               "either: the parameters of one of them add up to more than {} in "
                               "size, which rounding would blur",
                               part.units.size(), kLargestAnnealed)});
  }
}

LogZEstimate ConditionedModel::LogZ(const Context& context, Rng rng) const {
  return Sample(context, 0, 0, rng).log_z;
}

Samples ConditionedModel::Sample(const Context& context, size_t count, size_t columns,
                                 Rng rng) const {
  Samples samples{.rows = BitMatrix(count, columns), .effective = static_cast<double>(count)};
  for (const auto [unit, field] : isolated_) {
    samples.log_z.Add(LogZEstimate::Exact(Softplus(field), InferMethod::kEnumeration));
    if (unit >= columns) continue;
    Rng coins = rng.Fork(unit);
    const double chance = Sigmoid(field);
    for (size_t r = 0; r < count; ++r) samples.rows.Set(r, unit, coins.Uniform() < chance);
  }
  for (const auto& [units, machine, plan] : parts_) {
    Samples own{.effective = samples.effective};
    if (!plan) {
      own = AnnealPart(context, machine, units, options_, count, rng.Fork(units[0]));
    } else if (count == 0) {
      own.log_z = plan->LogZ(context, machine);
    } else {
      own.rows = plan->Sample(context, machine, count, rng.Fork(units[0]), own.log_z);
    }
    Scatter(own.rows, units, samples.rows);
    samples.log_z.Add(own.log_z);
    samples.effective = std::min(samples.effective, own.effective);
    if (!own.weights.empty()) samples.weights.resize(count, 1);
    for (size_t r = 0; r < own.weights.size(); ++r) samples.weights[r] *= own.weights[r];
  }
  samples.method = samples.log_z.method;
  samples.exact = samples.log_z.exact();
  samples.converged = samples.log_z.converged;
  return samples;
}

Batches ConditionedModel::SampleInBatches(const Context& context, size_t count, size_t columns,
                                          Rng rng) const {
  constexpr size_t kRuns = 8;
  constexpr double kMostErrors = 5;  // By which a run's ln Z may differ from the mean.
  const size_t rows = DivideUp(count, kRuns);
  if (exact()) {  // The rows are independent, so one pass over the tables serves all batches.
    const Samples all = Sample(context, kRuns * rows, columns, rng);
    Batches batches{.log_z = all.log_z, .effective = all.effective};
    for (size_t k = 0; k < kRuns; ++k)
      batches.rows.push_back(all.rows.Rows(k * rows, (k + 1) * rows));
    return batches;
  }
  ConditionedModel each = *this;
  each.options_.precision *= std::sqrt(kRuns);
  each.options_.effort *= 2.0 / kRuns;
  std::vector<Samples> runs(kRuns);
  context.ForEach(kRuns,
                  [&](size_t k) { runs[k] = each.Sample(context, rows, columns, rng.Fork(k)); });

  Batches batches;
  LogZEstimate& z = batches.log_z;
  std::vector<double> values;
  for (Samples& run : runs) {
    batches.rows.push_back(std::move(run.rows));
    batches.effective += run.effective;
    z.Add(run.log_z);
    values.push_back(run.log_z.value);
  }
  for (double* sum : {&z.value, &z.error, &z.forward, &z.reverse}) *sum /= kRuns;
  for (const Samples& run : runs) {
    const double allowed = kMostErrors * std::hypot(run.log_z.error, z.error);
    z.converged = z.converged && std::abs(run.log_z.value - z.value) <= allowed;
  }
  z.error = std::max(z.error, MomentsOf(values).se());
  if (!z.converged) {  // The runs may then share a bias, which their mean does not lessen.
    z.error = std::max(z.error * std::sqrt(kRuns), AnnealingOptions().least_unconverged_error);
  }
  return batches;
}

}  // namespace boltzlab
