// How a kernel's public function reaches its vector code or its reference kernel. For kernels only.
#ifndef BOLTZLAB_CORE_KERNELS_DISPATCH_H_
#define BOLTZLAB_CORE_KERNELS_DISPATCH_H_

#include <chrono>
#include <cstddef>
#include <string_view>
#include <utility>

#include "core/base/check.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

class KernelTimer {
 public:
  KernelTimer(const Kernels& kernels, Kernel kernel) : clock_(kernels.clock()), kernel_(kernel) {
    if (clock_ != nullptr) start_ = std::chrono::steady_clock::now();
  }
  KernelTimer(const KernelTimer&) = delete;
  KernelTimer& operator=(const KernelTimer&) = delete;
  ~KernelTimer() {
    if (clock_ == nullptr) return;
    const std::chrono::nanoseconds spent = std::chrono::steady_clock::now() - start_;
    KernelMeter& meter = (*clock_)[static_cast<size_t>(kernel_)];
    meter.nanoseconds.fetch_add(spent.count(), std::memory_order_relaxed);
    meter.calls.fetch_add(1, std::memory_order_relaxed);
  }

 private:
  KernelClock* clock_;
  Kernel kernel_;
  std::chrono::steady_clock::time_point start_;
};

// Work is what the textbook algorithm would need, in the kernel's unit (peak_rate.h). In
// multiply-adds of floats, these count for more than one.
inline constexpr size_t kWorkOfDouble = 2;
inline constexpr size_t kWorkOfExponential = 12;

// Each public function of a kernel says how much it is about to do, so that a profile has rates.
inline void CountWork(const Kernels& kernels, Kernel kernel, uint64_t work) {
  if (kernels.clock() == nullptr) return;
  (*kernels.clock())[static_cast<size_t>(kernel)].work.fetch_add(work, std::memory_order_relaxed);
}

// `table` is Highway's dispatch table, which has a single entry when one target is compiled.
template <class Table, class Reference, class... Args>
auto Dispatch(const Kernels& kernels, Kernel kernel, const Table& table, Reference reference,
              Args&&... args) {
  const KernelTimer timer(kernels, kernel);
  const size_t index = std::size(table) == 1 ? 0 : kernels.dispatch_index();
  return (kernels.is_reference() ? reference : table[index])(std::forward<Args>(args)...);
}

// For input that the vector code leaves to the reference kernel. Its time still goes to the same
// clock.
inline Kernels ReferenceOf(const Kernels& kernels) {
  return Kernels::Reference().Timed(kernels.clock());
}

// At least `rows` rows, and exactly `columns` columns.
inline void RequireShape(std::string_view name, const Padded<float>& matrix, size_t rows,
                         size_t columns) {
  Require(matrix.rows() >= rows && matrix.columns() == columns, "{} is {} x {}, not {} x {}", name,
          matrix.rows(), matrix.columns(), rows, columns);
}

// Lets a reference kernel use the popcnt instruction where the CPU has it, as any fair baseline
// would.
#if defined(__x86_64__) && defined(__GLIBC__)
#define BOLTZLAB_SCALAR_POPCOUNT __attribute__((target_clones("popcnt", "default")))
#else
#define BOLTZLAB_SCALAR_POPCOUNT
#endif

// Runs the HWY_EXPORTed function `name`, or its reference kernel Plain`name`.
#define BOLTZLAB_DISPATCH(kernels, kernel, name, ...) \
  Dispatch(kernels, Kernel::kernel, HWY_DISPATCH_TABLE(name), Plain##name, __VA_ARGS__)

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_DISPATCH_H_
