#include "core/learn/polish.h"

#include "core/base/testing.h"
#include "core/infer/exact.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

struct Shortfall {
  double before;
  double after;
};

// How far the exact likelihood of a pseudo-likelihood fit is from its maximum, in nats a row.
Shortfall ShortfallOn(const BitMatrix& data) {
  const Kernels kernels = Kernels::Best();
  const size_t n = data.columns();
  const StateTable table = EmpiricalDistribution(data.States(), n);
  const auto likelihood = [&](const BoltzmannMachine& machine) {
    return ExpectedLog(table, LogProbabilities(kernels, machine));
  };
  BoltzmannMachine best(n, 0, AllEdges(n));
  BoltzmannMachine machine = best;
  FitExact(kernels, table, {}, best);
  FitByPseudoLikelihood(kernels, data, {}, machine);
  const double before = likelihood(best) - likelihood(machine);
  EXPECT_EQ(Polish(kernels, data, 0, Rng(1), machine).reason, StopReason::kScheduleFinished);
  return {before, likelihood(best) - likelihood(machine)};
}

TEST(Polish, RemovesTheFalseModeOfDocumentsOfUnequalLength) {
  Rng rng(2);
  BitMatrix data(0, 16);
  for (size_t r = 0; r < 8000; ++r) {
    data.Append(BitMatrix::Random(1, 16, r % 5 == 0 ? 0.25 : 0.01, rng).view());
  }
  const Shortfall shortfall = ShortfallOn(data);
  EXPECT_GT(shortfall.before, 1);
  EXPECT_LT(shortfall.after, 0.05);
}

TEST(Polish, LeavesAGoodFitGood) {
  Rng rng(3);
  const BruteForce truth(Randomized({8, 0, AllEdges(8)}, 0.6, rng.Fork(0)));
  EXPECT_LT(ShortfallOn(BitMatrix::FromStates(DrawIndices(truth.p, 3000, rng), 8)).after, 0.002);
}

}  // namespace
}  // namespace boltzlab
