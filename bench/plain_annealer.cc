// The baseline for single chains and for lowest states: a plain simulated annealer with cached
// fields. It prints the CPU time of both sides, on one core.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "core/infer/queries/chains.h"
#include "core/infer/queries/lowest_states.h"
#include "core/model/compiled_model.h"

namespace boltzlab {
namespace {

// Metropolis sweeps in single precision. Only a flip visits weights, which for a dense model are a
// row that the compiler vectorises, and a series spares most refusals their exponential.
struct PlainAnnealer {
  PlainAnnealer(const BoltzmannMachine& machine, Rng rng)
      : fields(machine.biases().begin(), machine.biases().end()),
        signs(machine.units(), 1),
        stream(rng) {
    const CompiledModel model(machine);
    for (size_t i = 0; i < model.units(); ++i) {
      for (const auto [j, weight] : model.links(i)) links.emplace_back(j, weight);
      starts.push_back(links.size());
    }
    if (2 * links.size() < model.units() * model.units()) return;
    for (const double weight : machine.WeightMatrix()) dense.push_back(static_cast<float>(weight));
  }

#if defined(__x86_64__)
  __attribute__((target_clones("arch=x86-64-v3", "default")))
#endif
  void
  Sweep(float beta) {
    const size_t units = fields.size();
    Rng rng = stream;
    for (size_t i = 0; i < units; ++i) {
      const float sign = signs[i];
      const float rise = -beta * sign * fields[i];
      if (rise > 17) continue;
      if (rise > 0) {
        const float u = static_cast<float>(static_cast<int32_t>(rng() >> 40)) * 0x1p-24F;
        if (u * (1 + rise * (1 + rise * (0.5F + rise * (1 / 6.0F)))) > 1 || u > std::exp(-rise))
          continue;
      }
      energy -= sign * fields[i];
      signs[i] = -sign;
      if (dense.empty()) {
        for (size_t k = starts[i]; k < starts[i + 1]; ++k)
          fields[links[k].first] += sign * links[k].second;
      } else {
#pragma omp simd
        for (size_t j = 0; j < units; ++j) fields[j] += sign * dense[i * units + j];
      }
    }
    stream = rng;
  }

  std::vector<float> fields, signs, dense;  // A sign is 1 for a unit that is off, and else -1.
  std::vector<std::pair<uint32_t, float>> links;
  std::vector<uint32_t> starts = {0};
  double energy = 0;
  Rng stream;
};

// +-1 spins with no field: on a periodic lattice, or all joined if it has no dimensions.
template <class Coupling>
BoltzmannMachine Spins(uint32_t units, uint32_t side, Coupling coupling) {
  std::vector<Edge> edges = AllEdges(side == units ? units : 0);
  for (uint32_t stride = 1; side < units && stride < units; stride *= side) {
    for (uint32_t i = 0; i < units; ++i) {
      edges.push_back(i / stride % side + 1 < side ? Edge{i, i + stride}
                                                   : Edge{i - (side - 1) * stride, i});
    }
  }
  BoltzmannMachine machine(units, 0, edges);
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double weight = machine.weights()[e++] = 4 * coupling();
    for (const uint32_t unit : {a, b}) machine.biases()[unit] -= weight / 2;
  }
  return machine;
}

double CpuSeconds(const auto& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void CompareChains(const char* name, const BoltzmannMachine& machine, size_t chains) {
  constexpr size_t kUpdates = 100'000'000;
  const size_t sweeps = kUpdates / machine.units();
  PlainAnnealer plain(machine, Rng(1));
  const double theirs = CpuSeconds([&] {
    for (size_t s = 0; s < sweeps; ++s) plain.Sweep(1);
  });
  const double ours = CpuSeconds([&] {
                        RunChains(Kernels::Best().Serial(), machine, {}, chains, sweeps, Rng(1));
                      }) /
                      static_cast<double>(chains);
  fmt::print("{}, {} at once: {:.2f} ns an update, plain {:.2f}: {:.1f} times as fast\n", name,
             chains, 1e9 * ours / kUpdates, 1e9 * theirs / kUpdates, theirs / ours);
}

// The target is the lowest energy that a run of a quarter of a second finds. The baseline restarts
// until it is there, or gives up. Its schedule is twice as fast as one of 4 times or 1/4 the
// length.
void CompareSearches(size_t glass) {
  constexpr int kSchedule = 8000;
  constexpr int kMostSweeps = 100 * kSchedule;
  Rng rng(glass);
  const BoltzmannMachine machine = Spins(1000, 10, [&] { return rng.Below(2) == 0 ? 1 : -1; });
  const auto lowest = [&](size_t most_sweeps, double target) {
    const InferOptions options{.method = MethodChoice::kAnnealing, .most_sweeps = most_sweeps};
    return FindLowestStates(Kernels::Best().Serial(), machine, 1, options, Rng(rng()), target)
        .energies[0];
  };
  const double target = lowest(1 << 19, -HUGE_VAL);
  double ours = 0;
  double theirs = 0;
  for (size_t attempt = 0; attempt < 4; ++attempt) {
    ours += CpuSeconds([&] {
      if (lowest(0, target) > target) fmt::print("The target was missed.\n");
    });
    PlainAnnealer plain(machine, Rng(rng()));
    theirs += CpuSeconds([&] {
      for (int s = 0; s < kMostSweeps && plain.energy > target; ++s) {
        plain.Sweep(0.5F + 1.2F * static_cast<float>(s % kSchedule) / kSchedule);
      }
    });
  }
  fmt::print("glass {} of 10 x 10 x 10, four times: {:.2f} s, plain {:.2f}: {:.1f} times as fast\n",
             glass, ours, theirs, theirs / ours);
}

}  // namespace
}  // namespace boltzlab

int main() {
  using boltzlab::CompareChains;
  using boltzlab::Spins;
  boltzlab::Rng rng(0);
  for (const double t : {2.0, 1.0, 0.5}) {
    fmt::print("At {} times the critical temperature\n", t);
    CompareChains("dense glass of 100", Spins(100, 100, [&] { return rng.Normal() / 10 / t; }), 1);
    CompareChains("256 x 256 magnet", Spins(65536, 256, [&] { return 1 / (2.269 * t); }), 1);
  }
  CompareChains("cold dense glass of 1,000", Spins(1000, 1000, [&] { return rng.Normal() / 4; }),
                8);
  for (size_t glass = 0; glass < 8; ++glass) boltzlab::CompareSearches(glass);
}
