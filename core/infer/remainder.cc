#include "core/infer/remainder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/statistics.h"
#include "core/infer/partition.h"

namespace boltzlab {

Quantity Batches::Mean(std::span<const double> means, double variance) const {
  const Moments moments = MomentsOf(means);
  const double within = std::sqrt(variance / effective);
  return {moments.mean, log_z.exact() ? within : std::max(within, moments.se())};
}

Quantity Batches::Share(std::span<const double> shares) const {
  const double smoothed = (MomentsOf(shares).mean * effective + 2) / (effective + 4);
  return Mean(shares, smoothed * (1 - smoothed));
}

Remainder::Remainder(const Network& network, const Units& units, std::vector<double> fields,
                     const InferOptions& options)
    : network_(&network), fields_(std::move(fields)), options_(options) {
  RequireSummable(Pin(units));
}

// Strong evidence can give a unit a field that no state of its neighbours outweighs. Annealing, in
// single precision, would lose the small fields beside it, so such units are settled first. Returns
// the size of each free unit's field and weights together.
std::vector<double> Remainder::Pin(const Units& units) {
  constexpr double kCertain = 50;  // In log odds: far beyond the last bit of a double.
  std::vector<uint8_t> is_free(fields_.size());
  for (const uint32_t unit : units) is_free[unit] = 1;
  std::vector<double> rise(fields_.size());  // The most that free neighbours can add to a field,
  std::vector<double> fall(fields_.size());  // and take from it.
  for (const uint32_t unit : units) {
    for (const auto [other, weight] : network_->links(unit)) {
      if (is_free[other] != 0) (weight > 0 ? rise : fall)[unit] += std::abs(weight);
    }
  }
  for (Units waiting = units; !waiting.empty();) {
    const uint32_t unit = waiting.back();
    waiting.pop_back();
    const bool on = fields_[unit] - fall[unit] > kCertain;
    if (is_free[unit] == 0 || (!on && fields_[unit] + rise[unit] >= -kCertain)) continue;
    is_free[unit] = 0;
    if (on) {
      on_.push_back(unit);
      log_factor_ += fields_[unit];
      network_->Spread(unit, 1, fields_);
    }
    for (const auto [other, weight] : network_->links(unit)) {
      if (is_free[other] == 0) continue;
      (weight > 0 ? rise : fall)[other] -= std::abs(weight);
      waiting.push_back(other);
    }
  }
  for (const uint32_t unit : units) {
    if (is_free[unit] != 0) free_.push_back(unit);
    rise[unit] += fall[unit] + std::abs(fields_[unit]);
  }
  return rise;
}

void Remainder::RequireSummable(std::span<const double> sizes) {
  constexpr double kLargestAnnealed = 1e4;  // A float rounds this by a thousandth of a nat.
  const auto large = [&](uint32_t unit) { return sizes[unit] > kLargestAnnealed; };
  if (std::ranges::none_of(free_, large)) return;
  options_.passes = 1;
  for (const Units& part : network_->Components(free_)) {
    if (std::ranges::none_of(part, large) || ExactPlan::For(network_->MachineOn(part, fields_))) {
      continue;
    }
    throw InputError(Diagnostic{
        .code = "too-large-to-anneal",
        .message = fmt::format("{} unknown units are too closely joined to be summed exactly, and "
                               "cannot be annealed either: the parameters of one of them add up "
                               "to more than {} in size, which rounding would blur",
                               part.size(), kLargestAnnealed)});
  }
}

LogZEstimate Remainder::LogSum(const Context& context, Rng rng) const {
  LogZEstimate sum = SumOut(context, *network_, free_, fields_, options_, rng);
  sum.Add(LogZEstimate::Exact(log_factor_, InferMethod::kEnumeration));
  return sum;
}

Samples Remainder::Draw(const Context& context, size_t count, Rng rng) const {
  DrawnRows draws{BitMatrix(count, network_->visible()), static_cast<double>(count)};
  LogZEstimate sum = SumOut(context, *network_, free_, fields_, options_, rng, &draws);
  sum.Add(LogZEstimate::Exact(log_factor_, InferMethod::kEnumeration));
  for (const uint32_t unit : on_) {
    for (size_t r = 0; unit < network_->visible() && r < count; ++r) draws.rows.Set(r, unit, true);
  }
  return {std::move(draws.rows), sum.method, sum.exact(), sum.converged, draws.effective, sum};
}

Batches Remainder::DrawApart(const Context& context, size_t count, Rng rng) const {
  constexpr size_t kRuns = 8;
  constexpr double kMostErrors = 5;
  Remainder each = *this;
  each.options_.precision *= std::sqrt(kRuns);
  each.options_.effort *= 2.0 / kRuns;
  std::vector<Samples> runs(kRuns);
  context.ForEach(
      kRuns, [&](size_t k) { runs[k] = each.Draw(context, DivideUp(count, kRuns), rng.Fork(k)); });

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
  if (z.exact()) return batches;
  for (const Samples& run : runs) {
    const double allowed = kMostErrors * std::hypot(run.log_z.error, z.error);
    z.converged = z.converged && std::abs(run.log_z.value - z.value) <= allowed;
  }
  z.error = std::max(z.error, MomentsOf(values).se());
  return batches;
}

}  // namespace boltzlab
