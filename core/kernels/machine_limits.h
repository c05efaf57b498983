// How much of the computer this process may use.
#ifndef BOLTZLAB_CORE_KERNELS_MACHINE_LIMITS_H_
#define BOLTZLAB_CORE_KERNELS_MACHINE_LIMITS_H_

#include <cstddef>

namespace boltzlab {

// By its affinity mask and its container's quota.
size_t UsableCores();

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_MACHINE_LIMITS_H_
