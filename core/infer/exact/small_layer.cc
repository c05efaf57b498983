#include "core/infer/exact/small_layer.h"

#include <algorithm>
#include <array>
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
    const double step = *steps;
#pragma omp simd
    for (size_t s = 0; s < bit; ++s) table[bit + s] = table[s] + step;
  }
}

void AddTo(const double* terms, std::span<double> sums) {
#pragma omp simd
  for (size_t s = 0; s < sums.size(); ++s) sums[s] += terms[s];
}

void Multiply(std::span<const double> factors, double scale, double* products) {
#pragma omp simd
  for (size_t s = 0; s < factors.size(); ++s) products[s] *= scale * factors[s];
}

double SumOfProducts(const double* a, std::span<const double> b) {
  return std::transform_reduce(b.begin(), b.end(), a, 0.0);
}

// The distribution of one chunk's states.
struct ChunkTable {
  double log_weight = 0;
  std::vector<double> chances;
  std::vector<double> off;  // [summed unit * states + state]: the chances of its values.
  std::vector<double> on;
};

// The states of the enumerated units, in chunks that share all but the lowest bits.
class Chunks {
 public:
  Chunks(const BoltzmannMachine& machine, const LayerSplit& split)
      : split_(split),
        bits_(split.enumerated.size()),
        low_bits_(std::min(bits_, kMostLowBits)),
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

  // The chances of the summed units are found only if `table` has room for them.
  void Weigh(const Kernels& kernels, size_t chunk, ChunkTable& table) const {
    double shared = 0;
    std::array<double, kMostLowBits> steps{};
    for (size_t rest = chunk; rest != 0; rest &= rest - 1) {
      const size_t k = low_bits_ + std::countr_zero(rest);
      shared += HighField(k, chunk);
      for (size_t low = 0; low < low_bits_; ++low) steps[low] += WeightsOf(k)[low];
    }
    table.chances.resize(size());
    FillLinear(shared, steps.data(), table.chances);
    AddTo(low_exponents_.data(), table.chances);
    table.log_weight = 0;
    const std::vector<double> products = SumOut(chunk, table);
    table.log_weight += Softmax(kernels, table.chances);
    const double total = SumOfProducts(products.data(), table.chances);
    table.log_weight += std::log(total);
    Multiply(products, 1 / total, table.chances.data());
  }

  ChunkTable WholeTable() const {
    return {.off = std::vector<double>(low_fields_.size()),
            .on = std::vector<double>(low_fields_.size())};
  }

  // Moves the means and gains of Marginalise to those of the chunk, which has this `share` of the
  // weight so far. The earlier chunks have the `rest`. It uses up the table.
  void AddMarginals(const Kernels& kernels, size_t chunk, ChunkTable& table, double share,
                    double rest, std::span<double> means, std::span<const double> factors,
                    std::span<double> gains) const {
    const auto factors_of = [&](uint32_t unit) { return factors.data() + unit * gains.size(); };
    std::vector<const double*> in_table(low_bits_ + summed_);
    for (size_t k = 0; k < in_table.size(); ++k)
      in_table[k] = factors_of(k < low_bits_ ? split_.enumerated[k] : split_.summed[k - low_bits_]);
    for (double& mean : means) mean *= rest;
    for (size_t j = 0; j < summed_; ++j)
      means[split_.summed[j]] += share * SumOfProducts(&table.on[j * size()], table.chances);
    Multiply(table.chances, 1, table.off.data());
    Multiply(table.chances, 1, table.on.data());
    std::vector<double> own(gains.size());
    MeanProducts(kernels, {size(), table.off, table.on}, in_table, own);
    for (size_t place = low_bits_; place-- > 0;) {  // Each turn sums out the highest bit.
      const std::span<double> if_off = std::span(table.chances).first(size_t{1} << place);
      const double* if_on = if_off.data() + if_off.size();
      means[split_.enumerated[place]] += share * std::reduce(if_on, if_on + if_off.size());
      AddTo(if_on, if_off);
    }
    for (; chunk != 0; chunk &= chunk - 1) {
      const uint32_t unit = split_.enumerated[low_bits_ + std::countr_zero(chunk)];
      means[unit] += share;
      Multiply({factors_of(unit), own.size()}, 1, own.data());
    }
    for (size_t k = 0; k < own.size(); ++k) gains[k] = rest * gains[k] + share * own[k];
  }

 private:
  static constexpr size_t kMostLowBits = 8;

  // To the enumerated units before it.
  const double* WeightsOf(size_t place) const { return weights_.data() + place * bits_; }

  double HighField(size_t place, size_t chunk) const {
    double field = bias_[place];
    for (; chunk != 0; chunk &= chunk - 1) {
      field += WeightsOf(place)[low_bits_ + std::countr_zero(chunk)];
    }
    return field;
  }

  // Each summed unit multiplies a state's weight by 1 + exp(field). Scaled by its largest value,
  // that is a multiply and an add, and one logarithm serves as many of those factors as a double
  // can hold. This adds those logarithms to the table's chances, which are still log weights, and
  // returns the product of the last factors, which need none.
  std::vector<double> SumOut(size_t chunk, ChunkTable& table) const {
    // In nats. Within it no chance underflows that a gain would make matter.
    constexpr double kRoom = 300;
    const size_t states = size();
    std::vector<double> products(states, 1);
    double* product = products.data();
    double used = 0;
    for (size_t j = 0; j < summed_; ++j) {
      const double high = HighField(bits_ + j, chunk);
      const double needed = ranges_[j].max - ranges_[j].min + 1;
      if (needed > kRoom) {
        for (size_t s = 0, entry = j * states; s < states; ++s, ++entry) {
          const double field = high + low_fields_[entry];
          table.chances[s] += Softplus(field);
          if (!table.on.empty())
            table.off[entry] = Sigmoid(-field), table.on[entry] = Sigmoid(field);
        }
        continue;
      }
      if (used + needed > kRoom) {
        for (size_t s = 0; s < states; ++s)
          table.chances[s] += std::log(std::exchange(product[s], 1));
        used = 0;
      }
      used += needed;
      const double peak = high + ranges_[j].max;
      const double small = std::exp(-std::abs(peak));
      const double off = peak > 0 ? small : 1;
      const double on = peak > 0 ? 1 : small;
      table.log_weight += std::max(peak, 0.0);
      const double* factors = &low_factors_[j * states];
#pragma omp simd
      for (size_t s = 0; s < states; ++s) product[s] *= off + on * factors[s];
      if (table.on.empty()) continue;
      double* if_off = &table.off[j * states];
      double* if_on = &table.on[j * states];
#pragma omp simd
      for (size_t s = 0; s < states; ++s) {
        const double scale = 1 / (off + on * factors[s]);
        if_off[s] = scale * off;
        if_on[s] = scale * on * factors[s];
      }
    }
    return products;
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
    ChunkTable table;
    for (size_t chunk = job * per_job; chunk < (job + 1) * per_job; ++chunk) {
      chunks.Weigh(context, chunk, table);
      totals[chunk] = table.log_weight;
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
  double log_z = -HUGE_VAL;  // Like the means and gains, it covers the chunks so far.
  ChunkTable table = chunks.WholeTable();
  for (size_t chunk = 0; chunk < chunks.count(); ++chunk) {
    context.CheckInterrupt();
    chunks.Weigh(context, chunk, table);
    const double lead = table.log_weight - log_z;
    chunks.AddMarginals(context, chunk, table, Sigmoid(lead), Sigmoid(-lead), means, factors,
                        gains);
    log_z = std::max(log_z, table.log_weight) + Softplus(-std::abs(lead));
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
  Stage stage(context, "sampling", static_cast<double>(DivideUp(count, kRowsPerJob)));
  context.ForEach(DivideUp(count, kRowsPerJob), [&](size_t job) {
    Rng draws = rng.Fork(job);
    ChunkTable table = chunks.WholeTable();
    const size_t end = std::min(count, (job + 1) * kRowsPerJob);
    for (size_t next = job * kRowsPerJob; next < end;) {
      const size_t chunk = chunk_of[order[next]];
      size_t alike = 1;
      while (next + alike < end && chunk_of[order[next + alike]] == chunk) ++alike;
      chunks.Weigh(context, chunk, table);
      for (const size_t low : DrawIndices(table.chances, alike, draws)) {
        const size_t r = order[next++];
        const size_t state = chunk * chunks.size() + low;
        for (size_t k = 0; k < split.enumerated.size(); ++k) {
          rows.Set(r, split.enumerated[k], (state >> k & 1) != 0);
        }
        for (size_t j = 0; j < split.summed.size(); ++j)
          rows.Set(r, split.summed[j], draws.Uniform() < table.on[j * chunks.size() + low]);
      }
    }
    stage.Advance();
  });
  return rows;
}

}  // namespace boltzlab
