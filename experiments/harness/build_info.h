// What this program was built from. cmake/build_info.cmake writes the definition.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_BUILD_INFO_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_BUILD_INFO_H_

#include <string>

namespace boltzlab {

struct BuildInfo {
  std::string version;
  std::string commit;
  bool dirty = false;
  std::string code_digest;  // Of the sources, compiler, flags and numerical libraries.
  std::string compiler;
  std::string libraries;
};

BuildInfo ThisBuild();

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_BUILD_INFO_H_
