// Google Benchmark's command line, and one more flag: --save=FOLDER keeps the inputs and answers of
// the work that the peers repeat.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <exception>
#include <span>
#include <string_view>

#include "bench/inputs.h"
#include "bench/suite.h"

int main(int argc, char** argv) try {
  constexpr std::string_view kSave = "--save=";
  benchmark::Initialize(&argc, argv);
  std::filesystem::path save_to;
  for (const std::string_view flag : std::span(argv, argc).subspan(1)) {
    if (!flag.starts_with(kSave)) {
      fmt::print(stderr, "boltzlab_bench: unknown flag {}; try --help\n", flag);
      return 2;
    }
    save_to = flag.substr(kSave.size());
  }
  benchmark::AddCustomContext("best", boltzlab::Kernels::Best().name());
  benchmark::AddCustomContext("corpus", boltzlab::BenchCorpus().label);
  const boltzlab::Suite suite(save_to);
  AddKernelBenchmarks(suite);
  AddLearnerBenchmarks(suite);
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "boltzlab_bench: {}\n", error.what());
  return 2;
}
