#include "core/select/cross_validation.h"

#include <algorithm>
#include <numeric>

#include "core/base/testing.h"
#include "core/model/testing.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;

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

TEST(CrossValidatedSelectors, PutPlantedEdgesFirstWhereARandomOrderNeedsMore) {
  BoltzmannMachine truth(6, 0, std::vector<Edge>{{0, 4}, {1, 2}, {3, 5}});
  std::ranges::fill(truth.weights(), 2);
  std::ranges::fill(truth.biases(), -1);
  Rng rng(0);
  std::vector<uint32_t> states = DrawIndices(BruteForce(truth).p, 1000, rng);
  std::ranges::sort(states);  // Folds of unshuffled rows would be useless.
  const BitMatrix data = BitMatrix::FromStates(states, 6);

  const auto edges = [&](const char* name) {
    const FitOptions options{.select = name, .candidates = 6};
    return SelectorFor(options).select(Kernels::Best(), {data}, options, rng).machine.edges();
  };
  const std::vector<Edge> cif = edges("cif-cv");
  EXPECT_THAT(cif, testing::IsSupersetOf(truth.edges()));
  EXPECT_LT(cif.size(), 15);
  const std::vector<Edge> random = edges("rand-cv");
  EXPECT_THAT(random, testing::IsSupersetOf(truth.edges()));
  EXPECT_GT(random.size(), 3);
}

}  // namespace
}  // namespace boltzlab
