#include "core/kernels/machine_limits.h"

#include <tbb/info.h>

#include <algorithm>
#include <fstream>

#include "core/base/math.h"

namespace boltzlab {

size_t UsableCores() {
  const size_t cores = tbb::info::default_concurrency();
  size_t quota = 0;
  size_t period = 0;
  std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period;  // "max" if there is no quota.
  return quota > 0 && period > 0 ? std::min(cores, DivideUp(quota, period)) : cores;
}

}  // namespace boltzlab
