#include "core/select/cross_validation.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/base/testing.h"
#include "core/infer/exact.h"
#include "core/learn/exact_likelihood.h"
#include "core/model/testing.h"
#include "core/select/confidence.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;

double ExactScore(const Fold& fold, std::span<const Edge> edges) {
  const size_t n = fold.training.columns();
  BoltzmannMachine machine(n, 0, edges);
  FitExact(Kernels::Best(), EmpiricalDistribution(fold.training.States(), n), {}, machine);
  const StateTable log_p = LogProbabilities(Kernels::Best(), machine);
  double total = 0;
  for (const uint32_t state : fold.held_out.States()) total += log_p[state];
  return total;
}

TEST(MakeFold, HoldsOutEveryRowOnceAndTrainsOnTheRest) {
  std::vector<uint32_t> states(13);
  std::iota(states.begin(), states.end(), 0);
  const BitMatrix data = BitMatrix::FromStates(states, 4);
  BitMatrix held_out(0, 4);
  for (size_t f = 0; f < 5; ++f) {
    Fold fold = MakeFold(data, f, 5);
    EXPECT_THAT(fold.held_out.rows(), testing::AnyOf(2, 3));
    held_out.Append(fold.held_out.view());
    fold.training.Append(fold.held_out.view());
    EXPECT_THAT(fold.training.States(), testing::UnorderedElementsAreArray(states));
  }
  EXPECT_EQ(held_out, data);
  EXPECT_THROW(MakeFold(data, 0, 14), std::invalid_argument);
}

TEST(CandidateSizes, RunEvenlyFromNoneToAllWithoutRepeats) {
  EXPECT_THAT(CandidateSizes(45, 10), ElementsAre(0, 5, 10, 15, 20, 25, 30, 35, 40, 45));
  EXPECT_THAT(CandidateSizes(10, 4), ElementsAre(0, 3, 7, 10));
  EXPECT_THAT(CandidateSizes(3, 10), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(CandidateSizes(0, 10), ElementsAre(0));
}

TEST(BestCandidate, HasTheLargestTotalAndIsTheSmallestOfEquals) {
  EXPECT_EQ(BestCandidate(std::vector<std::vector<double>>{{-1, -2, -3}, {-9, -3, -2}}), 1);
}

TEST(CrossValidate, PutsPlantedEdgesFirstWhereARandomOrderNeedsMore) {
  BoltzmannMachine truth(6, 0, std::vector<Edge>{{0, 4}, {1, 2}, {3, 5}});
  std::ranges::fill(truth.weights(), 2);
  std::ranges::fill(truth.biases(), -1);
  Rng rng(0);
  std::vector<uint32_t> states = DrawIndices(BruteForce(truth).p, 1000, rng);
  std::ranges::sort(states);  // Folds of unshuffled rows would be useless.
  const BitMatrix data = BitMatrix::FromStates(states, 6);

  const CvSummary cif = CrossValidate(Kernels::Best(), data, {.candidates = 6}, rng, ExactScore);
  ASSERT_THAT(cif.edges.size(), testing::AllOf(testing::Ge(3), testing::Lt(15)));
  EXPECT_THAT(std::vector(cif.edges.begin(), cif.edges.begin() + 3),
              testing::UnorderedElementsAreArray(truth.edges()));
  const CvSummary random = CrossValidate(
      Kernels::Best(), data, {.order = EdgeOrder::kRandom, .candidates = 6}, rng, ExactScore);
  EXPECT_THAT(random.edges, testing::IsSupersetOf(truth.edges()));
  EXPECT_GT(random.edges.size(), 3);

  const CvSummary serial =
      CrossValidate(Kernels::Best().Serial(), data, {.candidates = 6}, rng, ExactScore);
  EXPECT_EQ(serial.scores_by_fold, cif.scores_by_fold);
}

TEST(CrossValidate, RanksOnTheTrainingRowsAlone) {
  Rng rng(0);
  const BitMatrix data = BitMatrix::Random(40, 5, 0.5, rng);
  std::atomic<int> calls = 0;
  const auto score = [&](const Fold& fold, std::span<const Edge> edges) {
    const Ranking ranking(ScoreEdges(Kernels::Best(), fold.training));
    EXPECT_TRUE(std::ranges::equal(edges, std::span(ranking.edges()).first(edges.size())));
    ++calls;
    return edges.size() == 5 ? 1.0 : 0.0;
  };
  const CvSummary summary = CrossValidate(Kernels::Best(), data, {.candidates = 3}, rng, score);
  EXPECT_EQ(calls, 15);
  std::vector<Edge> expected = Ranking(ScoreEdges(Kernels::Best(), data)).edges();
  expected.resize(5);
  EXPECT_EQ(summary.edges, expected);
}

}  // namespace
}  // namespace boltzlab
