#include <algorithm>
#include <vector>

#include "core/infer/method.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/trainer.h"
#include "core/select/confidence.h"
#include "experiments/studies/calibration/families.h"

namespace boltzlab::calibration {
namespace {

BitMatrix RandomPart(const BitMatrix& rows, size_t variables, Rng& rng) {
  constexpr size_t kMostRows = 2000;
  std::vector<size_t> picks = Permutation(rows.rows(), rng);
  picks.resize(std::min(picks.size(), kMostRows));
  std::vector<size_t> columns = Permutation(rows.columns(), rng);
  columns.resize(std::min(columns.size(), variables));
  std::ranges::sort(columns);
  BitMatrix part = rows.Rows(picks);
  part.KeepColumns(columns);
  return part;
}

KnownModel WithRows(KnownModel model, BitMatrix rows) {
  model.rows = std::move(rows);
  return model;
}

}  // namespace

// CD-1 at a high rate leaves false modes, which no row shows.
KnownModel FittedRbm(const Kernels& kernels, const BitMatrix& rows, size_t variables, Rng rng) {
  const BitMatrix part = RandomPart(rows, variables, rng);
  BoltzmannMachine machine = BoltzmannMachine::Layered(part.columns(), 8 + rng.Below(11), {});
  std::ranges::copy(LogOdds({part}), machine.biases().begin());
  machine.RandomizeHiddenWeights(0.01, rng.Fork("weights"));
  Train(kernels, {part}, {.epochs = 10 + rng.Below(40), .rate = 0.1}, rng.Fork("fit"), machine);
  return WithRows(Solved(kernels, machine), part);
}

KnownModel FittedNetwork(const Kernels& kernels, const BitMatrix& rows, size_t variables, Rng rng) {
  const BitMatrix part = RandomPart(rows, variables, rng);
  const Ranking ranking(ScoreEdges(kernels, part));
  BoltzmannMachine machine;
  size_t count = ranking.edges().size();
  constexpr double kPasses = 8;
  do {
    count = count * 4 / 5;
    machine = {part.columns(), 0, std::span(ranking.edges()).first(count)};
  } while (!JunctionTree::Plan(machine, kPasses));
  std::ranges::copy(LogOdds({part}), machine.biases().begin());
  FitByPseudoLikelihood(kernels, part, {.l2 = 1e-4, .max_iterations = 100}, machine);
  return WithRows(Solved(kernels, machine), part);
}

}  // namespace boltzlab::calibration
