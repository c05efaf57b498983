// Facts about the computer and the process.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_MACHINE_INFO_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_MACHINE_INFO_H_

#include <cstddef>
#include <string>

namespace boltzlab {

std::string CpuName();

double PeakMemoryBytes();

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_MACHINE_INFO_H_
