// mpf and rise, against their definitions and against the exact fit.
#include <cmath>
#include <string>
#include <vector>

#include "core/base/testing.h"
#include "core/learn/learner.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

BoltzmannMachine LearnAllEdges(const BitMatrix& rows, const std::string& learner) {
  const Learned fit = Learn(Kernels::Best(), {rows}, AllEdges(rows.columns()),
                            {.learner = learner, .l2 = 0}, Rng(0));
  EXPECT_EQ(fit.summary.reason, StopReason::kConverged) << learner;
  return fit.machine;
}

// From the probabilities of all states.
double FlowOutOf(const std::vector<uint32_t>& states, const BoltzmannMachine& machine) {
  const std::vector<double> p = BruteForce(machine).p;
  double flow = 0;
  for (const uint32_t state : states) {
    for (size_t i = 0; i < machine.units(); ++i) flow += std::sqrt(p[state ^ 1U << i] / p[state]);
  }
  return flow / static_cast<double>(states.size());
}

TEST(ProbabilityFlowTest, EndsWhereTheFlowIsFlat) {
  const BoltzmannMachine truth = Randomized({5, 0, AllEdges(5)}, 0.8, Rng(1));
  Rng rng(2);
  const std::vector<uint32_t> states = DrawIndices(BruteForce(truth).p, 300, rng);
  const BoltzmannMachine machine = LearnAllEdges(BitMatrix::FromStates(states, 5), "mpf");
  for (size_t i = 0; i < machine.parameters().size(); ++i) {
    BoltzmannMachine up = machine;
    BoltzmannMachine down = machine;
    up.parameters()[i] += 1e-4;
    down.parameters()[i] -= 1e-4;
    EXPECT_NEAR((FlowOutOf(states, up) - FlowOutOf(states, down)) / 2e-4, 0, 1e-4) << i;
  }
}

// Two spins without fields that agree in a share q of the rows have the objective
// q exp(-J) + (1 - q) exp(J) + lambda J, and exp(J) solves a quadratic.
TEST(ScreeningTest, ShrinksOneCouplingAsItsClosedFormSays) {
  const double lambda = 0.4 * std::sqrt(std::log(4 / 0.05) / 200);
  for (const size_t agreeing : {90, 70, 52}) {
    std::vector<uint32_t> states;
    for (const uint32_t state : {0, 3}) states.insert(states.end(), agreeing, state);
    for (const uint32_t state : {1, 2}) states.insert(states.end(), 100 - agreeing, state);
    const double q = static_cast<double>(agreeing) / 100;
    const double root = (std::sqrt(lambda * lambda + 4 * q * (1 - q)) - lambda) / (2 * (1 - q));
    const double weight = 4 * std::max(std::log(root), 0.0);
    EXPECT_THAT(LearnAllEdges(BitMatrix::FromStates(states, 2), "rise").parameters(),
                AllNear(std::vector{-weight / 2, -weight / 2, weight}, 1e-4));
  }
}

// Each of the four patterns of gaps holds the states in the same shares.
TEST(ScreeningTest, MissingCellsAddNoShrinkage) {
  std::vector<uint32_t> states;
  std::vector<uint32_t> gaps;
  for (const uint32_t gap : {0, 0, 1, 2}) {
    for (const uint32_t state : {0, 1, 2, 3})
      states.insert(states.end(), state % 3 == 0 ? 40 : 10, state & ~gap);
    gaps.resize(states.size(), gap);
  }
  const Observations data{BitMatrix::FromStates(states, 2), BitMatrix::FromStates(gaps, 2)};
  constexpr size_t kSeeds = 40;
  double mean = 0;
  for (size_t seed = 0; seed < kSeeds; ++seed) {
    mean += Learn(Kernels::Best(), data, AllEdges(2), {.learner = "rise", .l2 = 0}, Rng(seed))
                .machine.weights()[0] /
            kSeeds;
  }
  const double lambda = 0.4 * std::sqrt(std::log(4 / 0.05) / 400);
  EXPECT_NEAR(mean, 4 * std::log((std::sqrt(lambda * lambda + 0.64) - lambda) / 0.4), 0.07);
}

TEST(ScreeningTest, BothComeNearTheExactFitOfManyRows) {
  for (uint64_t seed = 0; seed < 2; ++seed) {
    Rng rng(seed);
    const BoltzmannMachine truth = Randomized({6, 0, AllEdges(6)}, 0.6, rng.Fork(0));
    const BitMatrix rows = BitMatrix::FromStates(DrawIndices(BruteForce(truth).p, 100000, rng), 6);
    const BoltzmannMachine exact = LearnAllEdges(rows, "ml");
    EXPECT_THAT(LearnAllEdges(rows, "mpf").parameters(), AllNear(exact.parameters(), 0.02));
    EXPECT_THAT(LearnAllEdges(rows, "rise").parameters(), AllNear(exact.parameters(), 0.15));
  }
}

}  // namespace
}  // namespace boltzlab
