#include "core/infer/exact/enumeration_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/math.h"
#include "core/infer/weights.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// table[s] = the sum of step(k) over the bits k of s.
template <class Step>
void SumOverBits(std::span<double> table, Step step) {
  table[0] = 0;
  for (size_t k = 0, bit = 1; bit < table.size(); ++k, bit *= 2) {
    const double value = step(k);
    for (size_t s = 0; s < bit; ++s) table[bit + s] = table[s] + value;
  }
}

// The product of off[j] + on[j] * factors[j], in a fixed order that keeps several in flight.
double ProductOfMixtures(const double* off, const double* on, const double* factors, size_t count) {
  std::array<double, 4> lanes = {1, 1, 1, 1};
  size_t j = 0;
  for (; j + lanes.size() <= count; j += lanes.size()) {
#pragma omp simd
    for (size_t l = 0; l < 4; ++l) lanes[l] *= off[j + l] + on[j + l] * factors[j + l];
  }
  for (; j < count; ++j) lanes[0] *= off[j] + on[j] * factors[j];
  return (lanes[0] * lanes[1]) * (lanes[2] * lanes[3]);
}

}  // namespace

EnumerationTable::EnumerationTable(const Network& network, Units listed, Units summed,
                                   const Units& neighbours)
    : listed_(std::move(listed)),
      summed_(std::move(summed)),
      edges_(size_t{1} << listed_.size()),
      offsets_(edges_.size() * summed_.size()),
      weights_(neighbours.size() * width()),
      up_(weights_.size(), 1),
      down_(weights_.size(), 1),
      reach_(neighbours.size()),
      summed_fields_(summed_.size()),
      logs_(edges_.size()),
      chances_(edges_.size()),
      on_(offsets_.size()),
      off_(offsets_.size()),
      scratch_(edges_.size()) {
  for (size_t i = 0; i < width(); ++i) {
    const bool is_listed = i < listed_.size();
    const uint32_t unit = is_listed ? listed_[i] : summed_[i - listed_.size()];
    const std::span<double> inputs = std::span(scratch_).first(is_listed ? 1U << i : states());
    SumOverBits(inputs, [&](size_t k) { return network.Weight(unit, listed_[k]); });
    for (size_t s = 0; s < inputs.size(); ++s) {
      if (is_listed) {
        edges_[inputs.size() + s] = edges_[s] + inputs[s];
      } else {
        offsets_[s * summed_.size() + i - listed_.size()] = inputs[s];
      }
    }
    for (const auto [other, weight] : network.links(unit)) {
      const size_t k = std::ranges::lower_bound(neighbours, other) - neighbours.begin();
      if (k == neighbours.size() || neighbours[k] != other) continue;
      weights_[k * width() + i] = weight;
      up_[k * width() + i] = std::exp(weight);
      down_[k * width() + i] = 1 / up_[k * width() + i];
      reach_[k] += std::abs(weight);
    }
  }
}

void EnumerationTable::Weigh(const Kernels& kernels, std::span<const double> fields) {
  constexpr double kFull = 1e300;
  for (size_t j = 0; j < summed_.size(); ++j) summed_fields_[j] = fields[summed_[j]];
  SumOverBits(logs_, [&](size_t k) { return fields[listed_[k]]; });
  for (size_t s = 0, entry = 0; s < states(); ++s) {
    double sum = edges_[s];
    double product = 1;
    for (size_t j = 0; j < summed_.size(); ++j, ++entry) {
      const double field = summed_fields_[j] + offsets_[entry];
      const double small = std::exp(-std::abs(field));
      const double likelier = 1 / (1 + small);
      const std::array<double, 2> both = {small * likelier, likelier};
      on_[entry] = both[field > 0 ? 1 : 0];
      off_[entry] = both[field > 0 ? 0 : 1];
      sum += std::max(field, 0.0);
      product *= 1 + small;
      if (product > kFull) sum += std::log(std::exchange(product, 1));
    }
    logs_[s] += product > 1 ? sum + std::log(product) : sum;
  }
  chances_ = logs_;
  log_sum_ = Softmax(kernels, chances_);
}

void EnumerationTable::Means(std::span<double> means) {
  for (const uint32_t unit : summed_) means[unit] = 0;
  for (size_t s = 0, entry = 0; s < states(); ++s) {
    for (const uint32_t unit : summed_) means[unit] += chances_[s] * on_[entry++];
  }
  scratch_ = chances_;
  for (size_t k = listed_.size(); k-- > 0;) {
    const size_t bit = size_t{1} << k;
    double on = 0;
    for (size_t s = 0; s < bit; ++s) {
      on += scratch_[bit + s];
      scratch_[s] += scratch_[bit + s];
    }
    means[listed_[k]] = on;
  }
}

double EnumerationTable::LogGain(size_t k, bool turns_on) {
  // Within this, no product overflows, and no chance that has underflowed could have mattered.
  constexpr double kWidestReach = 300;
  if (reach_[k] > kWidestReach) return LogGainOfLarge(k, turns_on ? 1 : -1);
  const double* factors = &(turns_on ? up_ : down_)[k * width()];
  const double* terms = chances_.data();
  double* folded = scratch_.data();
  if (const size_t count = summed_.size(); count > 0) {
    for (size_t s = 0; s < states(); ++s) {
      folded[s] = terms[s] * ProductOfMixtures(&off_[s * count], &on_[s * count],
                                               factors + listed_.size(), count);
    }
    terms = folded;
  }
  for (size_t i = listed_.size(); i-- > 0; terms = folded) {
    const size_t bit = size_t{1} << i;
    const double factor = factors[i];
#pragma omp simd
    for (size_t s = 0; s < bit; ++s) folded[s] = terms[s] + factor * terms[bit + s];
  }
  return std::log(terms[0]);
}

double EnumerationTable::LogGainOfLarge(size_t k, double sign) {
  const double* weights = &weights_[k * width()];
  SumOverBits(scratch_, [&](size_t i) { return sign * weights[i]; });
  for (size_t s = 0, entry = 0; s < states(); ++s) {
    scratch_[s] += logs_[s] - log_sum_;
    for (size_t j = 0; j < summed_.size(); ++j, ++entry) {
      const double field = summed_fields_[j] + offsets_[entry];
      scratch_[s] += Softplus(field + sign * weights[listed_.size() + j]) - Softplus(field);
    }
  }
  return LogSumExp(scratch_);
}

}  // namespace boltzlab
