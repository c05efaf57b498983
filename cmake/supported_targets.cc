// Prints the Highway targets that this CPU runs, the best first, as a CMake list.
#include <hwy/targets.h>

#include <cstdio>

int main() {
  for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    std::printf("%s;", hwy::TargetName(left & -left));
  }
}
