#include "experiments/harness/machine_info.h"

#include <sys/resource.h>
#include <tbb/info.h>

#include <algorithm>
#include <fstream>

#include "core/base/math.h"
#include "core/base/text.h"

namespace boltzlab {

std::string CpuName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(Trim(Split(line, ':').back()));
  }
  return "unknown";
}

size_t UsableCores() {
  const size_t cores = tbb::info::default_concurrency();
  size_t quota = 0;
  size_t period = 0;
  std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period;  // "max" if there is no quota.
  return quota > 0 && period > 0 ? std::min(cores, DivideUp(quota, period)) : cores;
}

double PeakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace boltzlab
