// What one core can do at most: loops of nothing but one kind of work, against which the kernels'
// rates are given as shares.
#include <benchmark/benchmark.h>

#include "bench/suite.h"
#include "core/kernels/layout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/limits_bench.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/block-inl.h"
#include "core/kernels/popcount-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kChains = 12;  // More than latency times pipes, and fewer than AVX2's registers.
constexpr size_t kRounds = 10'000;

// Repeats value = step(value) in independent chains.
template <class Tag, class Step>
HWY_INLINE void RunChains(Tag tag, Step step) {
  HWY_ALIGN hn::TFromD<Tag> memory[kChains * hn::MaxLanes(tag)] = {};
  benchmark::DoNotOptimize(&memory[0]);
  hn::Vec<Tag> values[kChains];
  for (size_t c = 0; c < kChains; ++c) values[c] = hn::Load(tag, memory + c * hn::Lanes(tag));
  for (size_t round = 0; round < kRounds; ++round) {
    HWY_UNROLL(12)
    for (auto& value : values) value = step(value);
  }
  for (size_t c = 0; c < kChains; ++c) hn::Store(values[c], tag, memory + c * hn::Lanes(tag));
  benchmark::DoNotOptimize(&memory[0]);
}

template <class Tag>
void MultiplyAdd() {
  RunChains(Tag(), [](auto x) HWY_ATTR { return hn::MulAdd(x, x, x); });
}

void Popcount() {
  RunChains(kU64, [](U64 x) HWY_ATTR { return CountOnes(x); });
}

void Permute() {
  HWY_ALIGN int32_t table[kGrouping.states()] = {};
  benchmark::DoNotOptimize(&table[0]);
  RunChains(kI32, [&](I32 x) HWY_ATTR { return LookUp(table, x); });
}

void Read(std::span<const uint64_t> words) {
  U64 sums[8];
  for (U64& sum : sums) sum = hn::Zero(kU64);
  for (size_t i = 0; i < words.size(); i += std::size(sums) * kLanes64) {
    for (size_t v = 0; v < std::size(sums); ++v) {
      sums[v] = hn::Add(sums[v], hn::Load(kU64, &words[i + v * kLanes64]));
    }
  }
  for (const U64& sum : sums) benchmark::DoNotOptimize(hn::GetLane(sum));
}

Work Reading(const std::string& unit, size_t bytes) {
  return {{{unit, bytes}},
          [words = AlignedVector<uint64_t>(bytes / 8, 1)](const Kernels&) { Read(words); }};
}

void AddLimits(const Suite& suite, const Kernels& kernels) {
  const auto add = [&](const std::string& unit, size_t per_instruction, void (*loop)()) {
    suite.AddOne("limit/" + unit, kernels, "", [=] {
      return Work{{{unit, kRounds * kChains * per_instruction}}, [=](const Kernels&) { loop(); }};
    });
  };
  add("fma32", kLanes32, MultiplyAdd<hn::ScalableTag<float>>);
  add("fma64", kLanes64, MultiplyAdd<hn::ScalableTag<double>>);
  add("popcount_bits", 64 * kLanes64, Popcount);
  add("permuted_weights", kGrouping.bits * kLanes32, Permute);
  suite.AddOne("limit/l1_bytes", kernels, "", [] { return Reading("l1_bytes", 24 << 10); });
  suite.AddOne("limit/l2_bytes", kernels, "", [] { return Reading("l2_bytes", 256 << 10); });
  suite.AddOne("limit/memory_bytes", kernels, "", [] { return Reading("memory_bytes", 1 << 28); });
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {

HWY_EXPORT(AddLimits);

void AddLimitBenchmarks(const Suite& suite) {
  const auto& table = HWY_DISPATCH_TABLE(AddLimits);
  for (const Kernels& kernels : VectorTargets()) {
    table[std::size(table) == 1 ? 0 : kernels.dispatch_index()](suite, kernels);
  }
}

}  // namespace boltzlab
#endif  // HWY_ONCE
