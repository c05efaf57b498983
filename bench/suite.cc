#include "bench/suite.h"

#include <benchmark/benchmark.h>

#include <memory>
#include <optional>

namespace boltzlab {

void Suite::Add(const std::string& name, const std::function<Work()>& prepare) const {
  // Google Benchmark calls each variant several times, and some inputs are slow to make.
  const auto once = [prepare, work = std::make_shared<Work>()] {
    if (!work->run) *work = prepare();
    return *work;
  };
  AddOne(name, Kernels::Reference(), "", once);
  const std::optional<Kernels> avx2 = Kernels::Avx2();
  if (avx2 && avx2->name() != Kernels::Best().name()) AddOne(name, *avx2, "", once);
  AddOne(name, Kernels::Best(), "", once);
}

void Suite::AddOne(const std::string& name, const Kernels& kernels, const std::string& label,
                   const std::function<Work()>& prepare) const {
  const bool save = !save_to_.empty() && kernels.name() == Kernels::Best().name();
  const auto measure = [=, folder = save_to_ / name](benchmark::State& state) {
    const Work work = prepare();
    const Kernels serial = kernels.Serial();
    for ([[maybe_unused]] const auto iteration : state) work.run(serial);
    for (const auto& [unit, amount] : work.amounts) {
      state.counters[unit] = {amount, benchmark::Counter::kIsIterationInvariantRate};
    }
    if (save && work.save) work.save(NpyFolder(folder));
  };
  const std::string full_name = name + "/" + (label.empty() ? kernels.name() : label);
  benchmark::RegisterBenchmark(full_name.c_str(), measure)->Unit(benchmark::kMicrosecond);
}

}  // namespace boltzlab
