// How much of the computer this process may use.
#ifndef BOLTZLAB_CORE_KERNELS_MACHINE_LIMITS_H_
#define BOLTZLAB_CORE_KERNELS_MACHINE_LIMITS_H_

#include <cstddef>
#include <limits>
#include <string>

namespace boltzlab {

// By its affinity mask and its control groups' quota.
size_t UsableCores();

// The least of the physical memory, its control groups' limit and its limit on address space.
double UsableMemoryBytes();

// What a container or a batch scheduler allows. Infinite where it sets no limit.
struct ControlGroupLimits {
  double cores = std::numeric_limits<double>::infinity();
  double memory_bytes = std::numeric_limits<double>::infinity();
};

// The tightest limits of this process's control groups and their ancestors, of version 1 or 2.
// `root` is put before every path that is read.
ControlGroupLimits ReadControlGroupLimits(const std::string& root = "");

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_MACHINE_LIMITS_H_
