#include "experiments/harness/machine_info.h"

#include <sys/resource.h>

#include <fstream>

#include "core/base/text.h"

namespace boltzlab {

std::string CpuName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(Trim(Split(line, ':').back()));
  }
  return "unknown";
}

double PeakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<double>(usage.ru_maxrss);
#else
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
#endif
}

}  // namespace boltzlab
