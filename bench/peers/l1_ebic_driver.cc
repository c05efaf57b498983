// Our side of l1_ebic_vs_glmnet.R. Usage: l1_ebic_driver DATA PATIENCE
// Prints the CPU seconds and the number of fits, and then "a b weight" for each edge, from 1.
#include <fmt/format.h>

#include <cstdio>
#include <ctime>
#include <exception>
#include <string>

#include "core/select/l1_ebic.h"
#include "experiments/datasets/catalog.h"

namespace boltzlab {
namespace {

int Run(const char* file, double patience) {
  const BitMatrix data = ReadZeroOneCsv(file, nullptr);
  const std::clock_t start = std::clock();
  const L1EbicSummary summary =
      SelectByL1Ebic(Kernels::Best().Serial(), {data}, {.patience = patience});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  fmt::print("{} {}\n", seconds, summary.fits);
  for (const auto [a, b] : summary.machine.edges()) {
    fmt::print("{} {} {}\n", a + 1, b + 1, summary.machine.Weight(a, b));
  }
  return summary.reason == StopReason::kConverged ? 0 : 1;
}

}  // namespace
}  // namespace boltzlab

int main(int argc, char** argv) {
  try {
    if (argc == 3) return boltzlab::Run(argv[1], std::stod(argv[2]));
    std::fputs("usage: l1_ebic_driver DATA PATIENCE\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 2;
}
