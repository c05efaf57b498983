// Which code runs the kernels. Every kernel exists once for each vector instruction set and once as
// a reference kernel; a Kernels value picks one, and is passed to whatever computes. AVX2 and
// AVX-512 give the same bits, because every kernel fixes a logical number of lanes and an order of
// summation. The reference kernels draw the same random numbers but round differently.
#ifndef BOLTZLAB_CORE_KERNELS_KERNELS_H_
#define BOLTZLAB_CORE_KERNELS_KERNELS_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

enum class Kernel : uint8_t {
  kGibbs,
  kEnergy,
  kContrastive,
  kSideBySide,
  kCooccurrence,
  kHamming,
  kTransform,
  kCholesky,
  kRademacher,
  kLogistic,
};

inline constexpr std::array<std::string_view, 10> kKernelNames = {
    "Gibbs sweeps",       "energy",        "CD statistics",
    "side-by-side CD",    "co-occurrence", "nearest Hamming",
    "subset transforms",  "Cholesky",      "Rademacher gradients",
    "logistic regression"};

// What one Kernel has done, summed over threads.
struct KernelMeter {
  std::atomic<uint64_t> nanoseconds = 0;
  std::atomic<uint64_t> calls = 0;
  std::atomic<uint64_t> work = 0;  // See CountWork.
};

using KernelClock = std::array<KernelMeter, kKernelNames.size()>;

class Kernels {
 public:
  // The widest instruction set of this CPU.
  static Kernels Best();
  static std::optional<Kernels> Avx2();
  static Kernels Reference() { return {}; }
  // Every instruction set that is both compiled in and supported, the widest first.
  static std::vector<Kernels> AllVector();

  // The same kernels, adding their time to `clock`, which must outlive the result.
  Kernels Timed(KernelClock* clock) const;
  // The same kernels, with ForEach kept on the calling thread.
  Kernels Serial() const;

  // Calls body(0), ..., body(count - 1) on the oneTBB pool, and waits without taking other work.
  void ForEach(size_t count, const std::function<void(size_t)>& body) const;

  // "AVX3_DL", "AVX2", "reference", ...
  std::string name() const;
  // Equal for kernels that give the same bits.
  std::string family() const;

  bool is_reference() const { return target_ == 0; }
  size_t dispatch_index() const { return dispatch_index_; }
  KernelClock* clock() const { return clock_; }

 private:
  Kernels() = default;
  explicit Kernels(int64_t target);

  int64_t target_ = 0;
  size_t dispatch_index_ = 0;
  KernelClock* clock_ = nullptr;
  bool serial_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_KERNELS_H_
