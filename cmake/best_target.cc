// Prints the best of the Highway targets WANTED that this CPU runs, or nothing if it runs none.
#include <hwy/targets.h>

#include <cstdio>

int main() {
  const int64_t targets = hwy::SupportedTargets() & (WANTED);
  if (targets != 0) std::fputs(hwy::TargetName(targets & -targets), stdout);
}
