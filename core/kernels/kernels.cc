#include "core/kernels/kernels.h"

#include <hwy/targets.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace boltzlab {

Kernels::Kernels(int64_t target) : target_(target) {
  // A private ChosenTarget finds the target's place in the dispatch tables, and leaves Highway's
  // process-wide choice alone.
  hwy::ChosenTarget chosen;
  chosen.Update(target);
  dispatch_index_ = chosen.GetIndex();
}

std::vector<Kernels> Kernels::AllVector() {
  std::vector<Kernels> all;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) all.push_back(Kernels(target));
  return all;
}

Kernels Kernels::Best() {
  static const Kernels best = AllVector().front();  // Asking the CPU is slow under a hypervisor.
  return best;
}

std::optional<Kernels> Kernels::Avx2() {
  for (const Kernels& kernels : AllVector()) {
    if (kernels.target_ == HWY_AVX2) return kernels;
  }
  return std::nullopt;
}

Kernels Kernels::Timed(KernelClock* clock) const {
  Kernels timed = *this;
  timed.clock_ = clock;
  return timed;
}

Kernels Kernels::Serial() const {
  Kernels serial = *this;
  serial.serial_ = true;
  return serial;
}

void Kernels::ForEach(size_t count, const std::function<void(size_t)>& body) const {
  if (serial_ || count < 2) {
    for (size_t i = 0; i < count; ++i) body(i);
    return;
  }
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, body); });
}

std::string Kernels::name() const {
  return is_reference() ? "reference" : hwy::TargetName(target_);
}

std::string Kernels::family() const {
  // Highway gives a better target a lower bit, and x86 the lowest bits of all.
  return !is_reference() && target_ <= HWY_AVX2 ? "x86-fma" : name();
}

}  // namespace boltzlab
