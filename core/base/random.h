// Random numbers that are the same on every platform. A stream is a value: copy it to replay it,
// and Fork it by a name or a number to get an independent one. Forking never advances the parent,
// so what a piece of work draws depends on its name alone, not on what ran before it.
#ifndef BOLTZLAB_CORE_BASE_RANDOM_H_
#define BOLTZLAB_CORE_BASE_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace boltzlab {

// SplitMix64 (Steele, Lea and Flood, 2014). A standard uniform random bit generator.
class Rng {
 public:
  using result_type = uint64_t;

  explicit Rng(uint64_t seed) : state_(Mix(seed + kGolden)) {}

  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }
  uint64_t operator()() { return Mix(state_ += kGolden); }

  // The state is mixed once more than the index, so that a seed and an index cannot cancel.
  Rng Fork(uint64_t index) const { return Rng(Mix(state_) ^ Mix(index + kGolden)); }
  Rng Fork(std::string_view name) const;

  // In [0, 1).
  double Uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
  // In 0..bound-1, with a bias under bound / 2^64.
  size_t Below(size_t bound) {
    return static_cast<size_t>((static_cast<__uint128_t>((*this)()) * bound) >> 64);
  }
  double Normal();

 private:
  static constexpr uint64_t kGolden = 0x9e3779b97f4a7c15;

  static uint64_t Mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t state_;
};

// std::shuffle differs between standard libraries; this does not.
template <class T>
void Shuffle(std::vector<T>& items, Rng& rng) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[rng.Below(i)]);
}

// 0..size-1 in a random order.
std::vector<size_t> Permutation(size_t size, Rng& rng);

// A distribution drawn from the Jeffreys prior, Dirichlet(1/2, ..., 1/2).
std::vector<double> JeffreysDistribution(size_t size, Rng& rng);

// `count` independent draws of an index, with the given probabilities.
std::vector<uint32_t> DrawIndices(std::span<const double> probabilities, size_t count, Rng& rng);

// How often each index comes up in `count` draws, in time independent of `count`.
std::vector<double> DrawCounts(std::span<const double> probabilities, size_t count, Rng& rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_RANDOM_H_
