#include "core/infer/sampling.h"

#include <algorithm>
#include <vector>

#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/exact.h"
#include "core/infer/network.h"

namespace boltzlab {
namespace {

Samples SamplePart(const Kernels& kernels, const BoltzmannMachine& part, size_t count, Rng rng) {
  if (Affordable(StatesOf(part.HasHiddenEdges() ? part.units() : part.visible()), 2)) {
    const StateTable p = Exponentials(LogProbabilities(kernels, part));
    return {BitMatrix::FromStates(DrawIndices(p, count, rng), part.visible())};
  }
  constexpr size_t kPopulation = size_t{1} << 16;  // Bounds the memory of a run.
  Samples samples{BitMatrix(0, part.visible()), false};
  for (size_t done = 0; done < count; done += kPopulation) {
    const AnnealSummary run =
        AnnealPatiently(kernels, part, std::min(kPopulation, count - done), rng.Fork(done));
    samples.rows.Append(run.samples.view());
    samples.converged = samples.converged && run.converged;
  }
  return samples;
}

}  // namespace

Samples Sample(const Kernels& kernels, const BoltzmannMachine& machine, size_t count, Rng rng) {
  const Network network(machine);
  Samples samples{BitMatrix(count, machine.visible())};
  for (const Units& units : network.Components(network.AllUnits())) {
    if (units[0] >= machine.visible()) continue;
    const Samples part =
        SamplePart(kernels, network.MachineOn(units, network.biases()), count, rng.Fork(units[0]));
    for (size_t r = 0; r < count; ++r) {
      ForEachOne(part.rows.view().row(r), [&](size_t i) { samples.rows.Set(r, units[i], true); });
    }
    samples.exact = samples.exact && part.exact;
    samples.converged = samples.converged && part.converged;
  }
  return samples;
}

void Impute(const Kernels& kernels, const BoltzmannMachine& machine, const Observations& data,
            Rng rng, BitMatrix& filled) {
  if (data.complete()) return;
  constexpr size_t kSweeps = 5;
  const Network network(machine);
  kernels.ForEach(data.rows(), [&](size_t r) {
    if (data.MissingIn(r) == 0) return;
    Rng draws = rng.Fork(r);
    std::vector<double> fields = network.Fields(filled.view().row(r));
    Units units = network.Unknown(data, r);
    std::ranges::reverse(units);  // Hidden units first, because they start off.
    std::vector<bool> on;
    for (const uint32_t unit : units) on.push_back(unit < data.columns() && filled.Get(r, unit));
    for (size_t step = 0; step < kSweeps * units.size(); ++step) {
      const size_t k = step % units.size();
      const bool next = draws.Uniform() < Sigmoid(fields[units[k]]);
      if (next != on[k]) network.Spread(units[k], next ? 1 : -1, fields);
      on[k] = next;
      if (units[k] < data.columns()) filled.Set(r, units[k], next);
    }
  });
}

}  // namespace boltzlab
