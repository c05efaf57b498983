#include "core/infer/conditioned_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/sampling/sampler.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// A unit whose parameters add up to more is rounded by a thousandth of a nat in single precision.
constexpr double kLargestAnnealed = 1e4;

// Strong evidence can give a unit a field that no state of its neighbours outweighs. Such a unit
// loses its edges, and if it is on, their weights go into its neighbours' biases.
BoltzmannMachine WithoutCertainEdges(BoltzmannMachine machine, const CompiledModel& model) {
  constexpr double kCertain = 50;  // In log odds: far beyond the last bit of a double.
  const std::span<double> biases = machine.biases();
  std::vector<uint8_t> certain(biases.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t unit = 0; unit < biases.size(); ++unit) {
      double least = biases[unit];
      double most = biases[unit];
      for (const auto [other, weight] : model.links(unit)) {
        if (certain[other] == 0) (weight > 0 ? most : least) += weight;
      }
      if (certain[unit] != 0 || (least <= kCertain && most >= -kCertain)) continue;
      certain[unit] = 1;
      changed = true;
      for (const auto [other, weight] : model.links(unit)) {
        if (least > 0 && certain[other] == 0) biases[other] += weight;
      }
    }
  }
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    if (certain[a] != 0 || certain[b] != 0) machine.weights()[e] = 0;
    ++e;
  }
  return machine;
}

}  // namespace

ConditionedModel::ConditionedModel(CompiledModel model, const Units& unknown,
                                   const InferOptions& options, std::span<const uint32_t> targets)
    : model_(std::move(model)),
      options_(options),
      targets_(targets.begin(), targets.end()),
      unknown_(model_.units()),
      fields_(model_.biases()) {
  Require(model_.schema().binary(), "inference needs binary variables");
  Require(options.precision > 0, "the precision must be above 0, not {}", options.precision);
  Require(options.known_rows == nullptr || options.known_rows->columns() == model_.visible(),
          "the known rows are not of the {} visible units", model_.visible());
  for (const uint32_t unit : unknown) unknown_[unit] = 1;
  std::vector<uint8_t> is_target(unknown_.size());
  std::vector<uint8_t> asked(unknown_.size());  // The known targets.
  for (const uint32_t unit : targets) is_target[unit] = 1, asked[unit] = unknown_[unit] ^ 1;
  const bool any_asked = std::ranges::count(asked, 1) > 0;
  const auto borders_asked = [&](uint32_t unit) {
    return any_asked && std::ranges::any_of(model_.links(unit), [&](const Link& link) {
             return asked[link.unit] != 0;
           });
  };
  const auto matters = [&](uint32_t unit) { return is_target[unit] != 0 || borders_asked(unit); };
  Units lone_hidden;  // They have much the same neighbours, so one product serves them all.
  for (Units& units : model_.Components(unknown)) {
    if (!targets.empty() && std::ranges::none_of(units, matters)) continue;
    if (units.size() == 1 && !borders_asked(units[0])) {
      isolated_.push_back(units[0]);
    } else if (units.size() == 1 && units[0] >= model_.visible()) {
      lone_hidden.push_back(units[0]);
    } else {
      AddPart(std::move(units), asked);
    }
  }
  if (!lone_hidden.empty()) AddPart(std::move(lone_hidden), asked);
}

ConditionedModel::ConditionedModel(const BoltzmannMachine& machine, const InferOptions& options)
    : ConditionedModel(CompiledModel(machine), Indices<uint32_t>(machine.units()), options) {}

void ConditionedModel::AddPart(Units units, std::span<const uint8_t> asked) {
  Part& part = parts_.emplace_back(Part{.machine = model_.MachineOn(units, fields_)});
  if (options_.method != MethodChoice::kAnnealing || part.machine.edges().empty()) {
    const bool demanded = options_.method == MethodChoice::kExact;
    part.plan = ExactPlan::For(part.machine, demanded ? kDemandedPasses : options_.passes);
  }
  if (!part.plan) {
    ++annealed_parts_;
    part.compiled.emplace(part.machine);
    part.known_rows = KnownRowsOf(options_.known_rows, units);
  }
  if (!targets_.empty())
    part.flips = {model_, units, asked, !part.plan || part.plan->split() != nullptr};
  part.units = std::move(units);
}

void ConditionedModel::Condition(std::span<const uint64_t> row) {
  row_.assign(row.begin(), row.end());
  fields_ = model_.Fields(row);
  for (Part& part : parts_) {
    for (size_t k = 0; const uint32_t unit : part.units) part.machine.biases()[k++] = fields_[unit];
    part.flips.Orient(row, fields_);
  }
}

InferOptions ConditionedModel::OptionsFor(const Part& part) const {
  InferOptions options = options_;
  options.precision /= std::sqrt(static_cast<double>(annealed_parts_));  // The parts share it.
  options.known_rows = part.known_rows.rows() > 0 ? &part.known_rows : nullptr;
  return options;
}

std::optional<ConditionedModel> ConditionedModel::Settled(const Part& part,
                                                          std::span<const double> biases) const {
  const CompiledModel& compiled = part.compiled.value();  // NOLINT(*-unchecked-optional-access)
  bool large = false;
  for (size_t i = 0; i < biases.size(); ++i) {
    large = large || std::abs(biases[i]) + compiled.strength(i) > kLargestAnnealed;
  }
  const bool demanded = options_.method == MethodChoice::kExact;
  if (!settled_ && (large || demanded)) {
    BoltzmannMachine machine = part.machine;
    std::ranges::copy(biases, machine.biases().begin());
    InferOptions options = OptionsFor(part);
    options.passes = std::min(options.passes, kWholeJobPasses);
    const Units all = compiled.AllUnits();
    ConditionedModel settled(CompiledModel(WithoutCertainEdges(std::move(machine), compiled)), all,
                             options, all);
    settled.settled_ = true;
    return settled;
  }
  if (demanded) ExactPlan::Refuse(part.machine);
  if (!large || !options_.refuse_large) return std::nullopt;
  throw InputError(Diagnostic{
      .code = "too-large-to-anneal",
      .message = fmt::format("{} unknown units are not summed exactly, and cannot be annealed "
                             "either: the parameters of one of them add up to more than {} in "
                             "size, which rounding would blur",
                             biases.size(), kLargestAnnealed)});
}

// ln Z of the part with these biases, and `count` states of its units.
Samples ConditionedModel::SamplePart(const Context& context, const Part& part,
                                     std::span<const double> biases, size_t count, Rng rng) const {
  if (part.plan) {
    std::optional<BoltzmannMachine> changed;
    if (biases.data() != part.machine.biases().data()) {
      std::ranges::copy(biases, changed.emplace(part.machine).biases().begin());
    }
    return part.plan->Sample(context, changed ? *changed : part.machine, count, rng);
  }
  if (const std::optional<ConditionedModel> settled = Settled(part, biases)) {
    return settled->Sample(context, count, biases.size(), rng);
  }
  std::optional<WorkAhead> drawing(std::in_place, context, count > 0 ? 0.5 : 0);
  const Sampler sampler(context, part.compiled.value().WithBiases(biases), OptionsFor(part), rng,
                        count);
  drawing.reset();
  return sampler.Draw(count, options_.weighted);
}

LogZEstimate ConditionedModel::LogZ(const Context& context, Rng rng) const {
  return Sample(context, 0, 0, rng).log_z;
}

Samples ConditionedModel::Sample(const Context& context, size_t count, size_t columns,
                                 Rng rng) const {
  Samples samples{.rows = BitMatrix(count, columns), .effective = static_cast<double>(count)};
  samples.log_z = LogZEstimate::Exact(model_.Exponent(row_, fields_), InferMethod::kEnumeration);
  for (size_t r = 0; r < count; ++r) {
    std::ranges::copy(row_, samples.rows.mutable_view().row(r).begin());
  }
  for (const uint32_t unit : isolated_) {
    samples.log_z.Add(LogZEstimate::Exact(Softplus(fields_[unit]), InferMethod::kEnumeration));
    if (unit >= columns) continue;
    Rng coins = rng.Fork(unit);
    const double chance = Sigmoid(fields_[unit]);
    for (size_t r = 0; r < count; ++r) samples.rows.Set(r, unit, coins.Uniform() < chance);
  }
  for (const Part& part : parts_) {
    const Units& units = part.units;
    if (count > 0 && !row_.empty() && units[0] >= columns) continue;
    const Samples own = SamplePart(context, part, part.machine.biases(), count, rng.Fork(units[0]));
    for (size_t r = 0; r < count; ++r) {
      ForEachOne(own.rows.view().row(r), [&](size_t k) {
        if (units[k] < columns) samples.rows.Set(r, units[k], true);
      });
    }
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

Marginals ConditionedModel::MarginalsOf(const Context& context, const Part& part, Rng rng) const {
  const std::vector<Flips::Cell>& cells = part.flips.cells();
  Marginals found{.log_gains = std::vector<std::optional<Quantity>>(cells.size())};
  if (!part.plan) {
    if (const std::optional<ConditionedModel> settled = Settled(part, part.machine.biases())) {
      RowConditionals own = settled->Conditionals(context, rng);
      found.means = std::move(own.chances);
      found.log_z.method = own.exact ? InferMethod::kEnumeration : InferMethod::kAnnealing;
      found.log_z.converged = own.converged;
      return found;
    }
    InferOptions options = OptionsFor(part);
    options.precision *= kPrecisionOfDraws;
    return Sampler(context, part.compiled.value().WithBiases(part.machine.biases()), options, rng)
        .FindMarginals(part.flips, options_.precision / 4);
  }
  std::vector<double> means(part.units.size());
  if (const LayerSplit* split = part.plan->split()) {
    std::vector<double> gains(cells.size());
    Marginalise(context, part.machine, *split, means, part.flips.factors(), gains);
    for (size_t k = 0; k < cells.size(); ++k) {
      if (cells[k].strength <= Flips::kStrongest) found.log_gains[k] = {std::log(gains[k])};
    }
  } else {
    part.plan->LogZ(context, part.machine, means);
  }
  found.means.reserve(means.size());
  for (const double mean : means) found.means.push_back({mean});
  return found;
}

RowConditionals ConditionedModel::Conditionals(const Context& context, Rng rng) const {
  RowConditionals result;
  const auto note = [&](const LogZEstimate& sum) {
    result.exact = result.exact && sum.exact();
    result.converged = result.converged && sum.converged;
  };
  // Of an unknown unit, its probability. Of a known one, what the parts add to its log odds.
  std::vector<Quantity> by_unit(model_.units());
  for (const uint32_t unit : isolated_) by_unit[unit].value = Sigmoid(fields_[unit]);
  for (const Part& part : parts_) {
    const Rng own = rng.Fork(part.units[0]);
    const Marginals found = MarginalsOf(context, part, own);
    note(found.log_z);
    for (size_t k = 0; const uint32_t unit : part.units) by_unit[unit] = found.means[k++];

    std::optional<LogZEstimate> as_it_is;
    const auto sum_again = [&](size_t k) -> Quantity {
      const std::span<const double> biases = part.machine.biases();
      if (!as_it_is)
        note(as_it_is.emplace(SamplePart(context, part, biases, 0, own.Fork("sum")).log_z));
      const LogZEstimate flipped =
          SamplePart(context, part, part.flips.Flipped(biases, k), 0, own.Fork("flip").Fork(k))
              .log_z;
      note(flipped);
      return {flipped.value - as_it_is->value, std::hypot(flipped.error, as_it_is->error)};
    };
    for (size_t k = 0; const Flips::Cell& cell : part.flips.cells()) {
      const std::optional<Quantity>& known = found.log_gains[k];
      const auto [gain, error] = known ? *known : sum_again(k);
      Quantity& total = by_unit[cell.unit];
      total.value += cell.sign * gain;
      if (error > 0) total.error = std::hypot(total.error, error);
      ++k;
    }
  }
  result.chances.reserve(targets_.size());
  for (const uint32_t unit : targets_) {
    const auto [value, error] = by_unit[unit];
    result.chances.push_back(unknown_[unit] != 0 ? Quantity{std::clamp(value, 0.0, 1.0), error}
                                                 : ChanceOf({fields_[unit] + value, error}));
  }
  return result;
}

}  // namespace boltzlab
