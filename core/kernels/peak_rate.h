// What one core of this machine can do at most, which a kernel's rate is a share of.
#ifndef BOLTZLAB_CORE_KERNELS_PEAK_RATE_H_
#define BOLTZLAB_CORE_KERNELS_PEAK_RATE_H_

#include <cstdint>
#include <string_view>

#include "core/kernels/kernels.h"

namespace boltzlab {

enum class WorkUnit : uint8_t { kMultiplyAdd, kCountedBit };

WorkUnit UnitOf(Kernel kernel);
std::string_view NameOf(WorkUnit unit);

// Units a second in a loop of nothing else, with the vectors of `kernels`; the reference kernels
// are held to the widest. It takes about a millisecond.
double MeasurePeakRate(const Kernels& kernels, WorkUnit unit);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_PEAK_RATE_H_
