#include "core/kernels/peak_rate.h"

#include <algorithm>
#include <chrono>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/peak_rate.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/popcount-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Repeats value = step(value) in independent chains, and returns how many lanes it stepped.
template <class Tag, class Step>
HWY_INLINE size_t RunChains(Tag tag, Step step) {
  constexpr size_t kChains = 12;  // More than latency times pipes, and fewer than AVX2's registers.
  constexpr size_t kRounds = 10'000;
  volatile hn::TFromD<Tag> unknown = 0;  // Keeps the compiler from merging or dropping chains.
  hn::Vec<Tag> values[kChains];
  for (auto& value : values) value = hn::Set(tag, unknown);
  for (size_t round = 0; round < kRounds; ++round) {
    HWY_UNROLL(12)
    for (auto& value : values) value = step(value);
  }
  for (const auto& value : values) unknown = hn::GetLane(value);
  return kRounds * kChains * hn::Lanes(tag);
}

size_t RunPeakLoop(WorkUnit unit) {
  if (unit == WorkUnit::kCountedBit) {
    return 64 * RunChains(kU64, [](U64 x) HWY_ATTR { return CountOnes(x); });
  }
  return RunChains(kF32, [](F32 x) HWY_ATTR { return hn::MulAdd(x, x, x); });
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {

HWY_EXPORT(RunPeakLoop);

WorkUnit UnitOf(Kernel kernel) {
  const bool counts = kernel == Kernel::kCooccurrence || kernel == Kernel::kHamming;
  return counts ? WorkUnit::kCountedBit : WorkUnit::kMultiplyAdd;
}

std::string_view NameOf(WorkUnit unit) {
  return unit == WorkUnit::kCountedBit ? "counted bits" : "multiply-adds";
}

double MeasurePeakRate(const Kernels& kernels, WorkUnit unit) {
  const auto& table = HWY_DISPATCH_TABLE(RunPeakLoop);
  const Kernels chosen = kernels.is_reference() ? Kernels::Best() : kernels;
  const auto loop = table[std::size(table) == 1 ? 0 : chosen.dispatch_index()];
  // Each trial is too short to be interrupted often, so the best is right on a busy machine too.
  double best = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    const auto work = static_cast<double>(loop(unit));
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    best = std::max(best, work / spent.count());
  }
  return best;
}

}  // namespace boltzlab
#endif  // HWY_ONCE
