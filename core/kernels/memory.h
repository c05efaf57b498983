// Refusing a job that cannot fit, before it takes the memory.
#ifndef BOLTZLAB_CORE_KERNELS_MEMORY_H_
#define BOLTZLAB_CORE_KERNELS_MEMORY_H_

#include <string_view>
#include <vector>

#include "core/base/diagnostic.h"

namespace boltzlab {

// Throws InputError if `bytes` is more than the process may use. `job` is such as "a fit of 9
// edges".
void RequireMemory(double bytes, std::string_view job, std::vector<Remedy> remedies);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_MEMORY_H_
