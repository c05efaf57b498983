#include "core/kernels/machine_limits.h"

#include <sys/resource.h>
#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

#include "core/base/text.h"

namespace boltzlab {
namespace {

// A file that is absent, or says "max" or -1, sets no limit.
void TightenByGroup(const std::string& folder, ControlGroupLimits& limits) {
  double quota = 0;
  double period = 0;
  std::ifstream(folder + "/cpu.max") >> quota >> period;
  std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
  std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, quota / period);
  double bytes = 0;
  std::ifstream(folder + "/memory.max") >> bytes;
  std::ifstream(folder + "/memory.limit_in_bytes") >> bytes;
  if (bytes > 0) limits.memory_bytes = std::min(limits.memory_bytes, bytes);
}

// The process's group in the hierarchy that has these mount options, or "" if it has none there.
// A line reads "number:controllers:group", and version 2 names no controllers.
std::string GroupOfProcess(const std::string& root, bool version_2, const std::string& options) {
  std::ifstream lines(root + "/proc/self/cgroup");
  std::string controllers;
  for (std::string group; std::getline(lines, group, ':') &&
                          std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    if (version_2 ? controllers.empty()
                  : ("," + options + ",").find("," + controllers + ",") != std::string::npos) {
      return group;
    }
  }
  return "";
}

}  // namespace

ControlGroupLimits ReadControlGroupLimits(const std::string& root) {
  ControlGroupLimits limits;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // "id parent device top folder ... - type source options", where `top` is the group that the
    // folder shows: a container's own, if it sees only that.
    const std::vector<std::string> fields = Split(line, ' ');
    if (fields.size() < 10 || !fields.end()[-3].starts_with("cgroup")) continue;
    const std::string group = GroupOfProcess(root, fields.end()[-3] == "cgroup2", fields.back());
    const std::string top = fields[3] == "/" ? "" : fields[3];
    if (group.empty() || !(group + "/").starts_with(top + "/")) continue;
    std::string folder = root + fields[4];
    for (const std::string& name : Split(group.substr(top.size()), '/')) {
      TightenByGroup(folder.append("/").append(name), limits);
    }
  }
  return limits;
}

size_t UsableCores() {
  static const double quota = std::ceil(ReadControlGroupLimits().cores);
  return static_cast<size_t>(std::min<double>(tbb::info::default_concurrency(), quota));
}

double UsableMemoryBytes() {
  static const double allowed = ReadControlGroupLimits().memory_bytes;
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({physical, allowed, static_cast<double>(address_space.rlim_cur)});
}

}  // namespace boltzlab
