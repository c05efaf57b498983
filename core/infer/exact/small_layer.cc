#include "core/infer/exact/small_layer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/weights.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// table[s] = first + the sum of steps[k] over the bits k of s.
void FillLinear(double first, const double* steps, std::span<double> table) {
  table[0] = first;
  for (size_t bit = 1; bit < table.size(); bit *= 2, ++steps) {
    for (size_t s = 0; s < bit; ++s) table[bit + s] = table[s] + *steps;
  }
}

// The states of the enumerated units, in chunks that share all but the lowest bits.
class Chunks {
 public:
  Chunks(const BoltzmannMachine& machine, const LayerSplit& split)
      : split_(split),
        bits_(split.enumerated.size()),
        low_bits_(std::min<size_t>(bits_, 8)),
        summed_(split.summed.size()),
        bias_(machine.units()),
        weights_(machine.units() * bits_),
        low_exponents_(size()),
        low_fields_(summed_ * size()),
        low_factors_(summed_ * size()) {
    std::vector<size_t> place(machine.units());  // The enumerated units first.
    for (size_t k = 0; k < bits_; ++k) place[split.enumerated[k]] = k;
    for (size_t j = 0; j < summed_; ++j) place[split.summed[j]] = bits_ + j;
    for (size_t i = 0; i < place.size(); ++i) bias_[place[i]] = machine.biases()[i];
    for (size_t e = 0; e < machine.edges().size(); ++e) {
      const auto [low, high] =
          std::minmax(place[machine.edges()[e].a], place[machine.edges()[e].b]);
      weights_[high * bits_ + low] = machine.weights()[e];
    }
    for (size_t k = 0; k < low_bits_; ++k) {
      const size_t bit = size_t{1} << k;
      FillLinear(bias_[k], WeightsOf(k), std::span(low_exponents_).subspan(bit, bit));
      for (size_t s = 0; s < bit; ++s) low_exponents_[bit + s] += low_exponents_[s];
    }
    for (size_t j = 0; j < summed_; ++j) {
      const std::span<double> fields = std::span(low_fields_).subspan(j * size(), size());
      FillLinear(0, WeightsOf(bits_ + j), fields);
      const auto [least, most] = ranges_.emplace_back(std::ranges::minmax(fields));
      for (size_t s = 0; s < size(); ++s) low_factors_[j * size() + s] = std::exp(fields[s] - most);
    }
  }

  size_t count() const { return size_t{1} << (bits_ - low_bits_); }
  size_t size() const { return size_t{1} << low_bits_; }

  // The fields of the summed units, with the low bits off.
  std::vector<double> HighFields(size_t chunk) const {
    std::vector<double> fields(summed_);
    for (size_t j = 0; j < summed_; ++j) fields[j] = HighField(bits_ + j, chunk);
    return fields;
  }
  double LowField(size_t j, size_t low) const { return low_fields_[j * size() + low]; }

  // ln of the weight of each of the chunk's states.
  std::vector<double> LogWeights(size_t chunk) const {
    double shared = 0;
    std::vector<double> steps(low_bits_);
    for (size_t k = low_bits_; k < bits_; ++k) {
      if ((chunk >> (k - low_bits_) & 1) == 0) continue;
      shared += HighField(k, chunk);
      for (size_t low = 0; low < low_bits_; ++low) steps[low] += WeightsOf(k)[low];
    }
    std::vector<double> table(size());
    FillLinear(shared, steps.data(), table);
    for (size_t s = 0; s < size(); ++s) table[s] += low_exponents_[s];
    AddSummed(HighFields(chunk), table);
    return table;
  }

  // Adds to the means and gains of Marginalise what the chunk gives them, if its states have these
  // `chances`.
  void AddMarginals(const Kernels& kernels, size_t chunk, std::vector<double> chances,
                    std::span<double> means, std::span<const double> factors,
                    std::span<double> gains) const {
    const size_t width = gains.size();
    std::vector<double> products(size() * width);  // For each state and gain.
    for (size_t s = 0; s < size(); ++s) std::fill_n(products.data() + s * width, width, chances[s]);
    // One less the chance that a unit is on would lose a small chance that it is off.
    const std::vector<double> on = SummedChances(kernels, chunk, 1);
    const std::vector<double> off = width > 0 ? SummedChances(kernels, chunk, -1) : on;
    for (size_t entry = 0; const uint32_t unit : split_.summed) {
      const double* own = factors.data() + unit * width;
      means[unit] += std::inner_product(chances.begin(), chances.end(), &on[entry], 0.0);
      for (size_t s = 0; width > 0 && s < size(); ++s) {
        double* product = &products[s * width];
        const double if_off = off[entry + s];
        const double if_on = on[entry + s];
#pragma omp simd
        for (size_t k = 0; k < width; ++k) product[k] *= if_off + if_on * own[k];
      }
      entry += size();
    }
    for (size_t place = low_bits_; place-- > 0;) {  // Each turn sums out the highest bit.
      const size_t bit = size_t{1} << place;
      const double* own = factors.data() + split_.enumerated[place] * width;
      for (size_t s = 0; s < bit; ++s) {
        means[split_.enumerated[place]] += chances[bit + s];
        chances[s] += chances[bit + s];
        double* product = products.data() + s * width;
        const double* with_bit = product + bit * width;
#pragma omp simd
        for (size_t k = 0; k < width; ++k) product[k] += own[k] * with_bit[k];
      }
    }
    for (; chunk != 0; chunk &= chunk - 1) {
      const uint32_t unit = split_.enumerated[low_bits_ + std::countr_zero(chunk)];
      means[unit] += chances[0];
      for (size_t k = 0; k < width; ++k) products[k] *= factors[unit * width + k];
    }
    for (size_t k = 0; k < width; ++k) gains[k] += products[k];
  }

 private:
  // To the enumerated units before it.
  const double* WeightsOf(size_t place) const { return weights_.data() + place * bits_; }

  double HighField(size_t place, size_t chunk) const {
    double field = bias_[place];
    for (; chunk != 0; chunk &= chunk - 1) {
      field += WeightsOf(place)[low_bits_ + std::countr_zero(chunk)];
    }
    return field;
  }

  // [summed unit * size() + low bits]: the chance that it is on, or with a `sign` of -1, off.
  std::vector<double> SummedChances(const Kernels& kernels, size_t chunk, double sign) const {
    std::vector<double> fields(std::bit_ceil(low_fields_.size()));
    for (size_t j = 0; j < summed_; ++j) {
      const double high = HighField(bits_ + j, chunk);
      for (size_t s = 0; s < size(); ++s) fields[j * size() + s] = sign * (high + LowField(j, s));
    }
    WeighSigmoids(kernels, std::vector<double>(fields.size(), 1), fields);
    return fields;
  }

  // Adds each summed unit's softplus. Scaled by its largest value, 1 + exp(field) is a multiply and
  // an add, and one logarithm serves as many of those factors as a double can hold.
  void AddSummed(const std::vector<double>& high_fields, std::vector<double>& table) const {
    constexpr double kRoom = 600;  // In nats.
    std::vector<double> products(size(), 1);
    double used = 0;
    double scale = 0;
    const auto flush = [&] {
      for (size_t s = 0; s < size(); ++s) table[s] += scale + std::log(products[s]);
      std::ranges::fill(products, 1);
      used = scale = 0;
    };
    for (size_t j = 0; j < summed_; ++j) {
      const double needed = ranges_[j].max - ranges_[j].min + 1;
      if (needed > kRoom) {
        for (size_t s = 0; s < size(); ++s) table[s] += Softplus(high_fields[j] + LowField(j, s));
        continue;
      }
      if (used + needed > kRoom) flush();
      used += needed;
      const double peak = high_fields[j] + ranges_[j].max;
      const double small = std::exp(-std::abs(peak));
      const double off = peak > 0 ? small : 1;
      const double on = peak > 0 ? 1 : small;
      scale += std::max(peak, 0.0);
      const double* factors = &low_factors_[j * size()];
      double* product = products.data();
      const size_t states = size();
#pragma omp simd
      for (size_t s = 0; s < states; ++s) product[s] *= off + on * factors[s];
    }
    flush();
  }

  const LayerSplit& split_;
  size_t bits_;
  size_t low_bits_;
  size_t summed_;
  std::vector<double> bias_;
  std::vector<double> weights_;
  std::vector<double> low_exponents_;
  std::vector<double> low_fields_;   // [summed unit * size() + low bits].
  std::vector<double> low_factors_;  // exp of those, over the unit's largest.
  std::vector<std::ranges::minmax_result<double>> ranges_;
};

// ln of each chunk's weight.
std::vector<double> ChunkTotals(const Context& context, const Chunks& chunks) {
  const size_t per_job = std::min<size_t>(chunks.count(), 64);
  std::vector<double> totals(chunks.count());
  Stage stage(context, "enumerating states", static_cast<double>(totals.size()));
  context.ForEach(totals.size() / per_job, [&](size_t job) {
    for (size_t chunk = job * per_job; chunk < (job + 1) * per_job; ++chunk) {
      std::vector<double> table = chunks.LogWeights(chunk);
      totals[chunk] = Softmax(context, table);
    }
    stage.Advance(static_cast<double>(per_job));
  });
  return totals;
}

}  // namespace

double LayerSplit::Cost() const {
  return StatesOf(enumerated.size()) * (1 + static_cast<double>(summed.size()) / kSummedPerEntry);
}

LayerSplit SplitLayers(const BoltzmannMachine& machine) {
  // The edges are sorted, so one pass settles each unit before its later neighbours.
  std::vector<uint8_t> from_first(machine.units());
  for (const auto [a, b] : machine.edges()) from_first[b] |= from_first[a] ^ 1;
  std::vector<uint8_t> from_last(machine.units());
  for (size_t e = machine.edges().size(); e-- > 0;) {
    from_last[machine.edges()[e].a] |= from_last[machine.edges()[e].b] ^ 1;
  }
  const bool first = std::ranges::count(from_first, 1) < std::ranges::count(from_last, 1);
  LayerSplit split;
  for (uint32_t i = 0; i < machine.units(); ++i) {
    ((first ? from_first : from_last)[i] != 0 ? split.enumerated : split.summed).push_back(i);
  }
  return split;
}

double LogPartition(const Context& context, const BoltzmannMachine& machine,
                    const LayerSplit& split) {
  std::vector<double> totals = ChunkTotals(context, Chunks(machine, split));
  return Softmax(context, totals);
}

double Marginalise(const Context& context, const BoltzmannMachine& machine, const LayerSplit& split,
                   std::span<double> means, std::span<const double> factors,
                   std::span<double> gains) {
  const Chunks chunks(machine, split);
  std::ranges::fill(means, 0);
  std::ranges::fill(gains, 0);
  double log_z = 0;  // Like the means and gains, it covers the chunks so far.
  for (size_t chunk = 0; chunk < chunks.count(); ++chunk) {
    context.CheckInterrupt();
    std::vector<double> chances = chunks.LogWeights(chunk);
    const double total = Softmax(context, chances);
    if (chunk > 0) {
      const double earlier = Sigmoid(log_z - total);
      const double own = Sigmoid(total - log_z);
      for (double& mean : means) mean *= earlier;
      for (double& gain : gains) gain *= earlier;
      for (double& chance : chances) chance *= own;
    }
    log_z = chunk > 0 ? std::max(log_z, total) + Softplus(-std::abs(total - log_z)) : total;
    chunks.AddMarginals(context, chunk, std::move(chances), means, factors, gains);
  }
  return log_z;
}

BitMatrix SampleByLayers(const Context& context, const BoltzmannMachine& machine,
                         const LayerSplit& split, size_t count, Rng rng, double& log_z) {
  const Chunks chunks(machine, split);
  std::vector<double> shares = ChunkTotals(context, chunks);
  log_z = Softmax(context, shares);
  const std::vector<uint32_t> chunk_of = DrawIndices(shares, count, rng);
  std::vector<size_t> order = Indices(count);  // By chunk, so that a job works out few of them.
  std::ranges::stable_sort(order, {}, [&](size_t r) { return chunk_of[r]; });

  constexpr size_t kRowsPerJob = 1024;
  BitMatrix rows(count, machine.units());
  context.ForEach(DivideUp(count, kRowsPerJob), [&](size_t job) {
    Rng draws = rng.Fork(job);
    const size_t end = std::min(count, (job + 1) * kRowsPerJob);
    for (size_t next = job * kRowsPerJob; next < end;) {
      const size_t chunk = chunk_of[order[next]];
      size_t alike = 1;
      while (next + alike < end && chunk_of[order[next + alike]] == chunk) ++alike;
      std::vector<double> table = chunks.LogWeights(chunk);
      Softmax(context, table);
      const std::vector<double> fields = chunks.HighFields(chunk);
      for (const size_t low : DrawIndices(table, alike, draws)) {
        const size_t r = order[next++];
        const size_t state = chunk * chunks.size() + low;
        for (size_t k = 0; k < split.enumerated.size(); ++k) {
          rows.Set(r, split.enumerated[k], (state >> k & 1) != 0);
        }
        for (size_t j = 0; j < fields.size(); ++j) {
          rows.Set(r, split.summed[j],
                   draws.Uniform() < Sigmoid(fields[j] + chunks.LowField(j, low)));
        }
      }
    }
  });
  return rows;
}

}  // namespace boltzlab
