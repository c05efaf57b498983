#include "core/learn/small_models.h"

#include <algorithm>

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

BitMatrix Sample(const StateTable& p, size_t rows, Rng rng) {
  return BitMatrix::FromStates(DrawIndices(p, rows, rng), VariablesOf(p));
}

double KernelDivergence(const BitMatrix& data, const BoltzmannMachine& machine) {
  return KlDivergence(EmpiricalDistribution(data.States(), data.columns()),
                      LogProbabilities(Kernels::Best(), machine));
}

TEST(FitSmallModels, EachComesNearTheMaximumLikelihoodOfItsOwnEdgesAndRows) {
  Rng rng(0);
  const std::vector<BitMatrix> samples = {Sample(JeffreysDistribution(64, rng), 500, Rng(1)),
                                          Sample(JeffreysDistribution(64, rng), 777, Rng(2))};
  std::vector<Edge> edges = AllEdges(6);
  Shuffle(edges, rng);
  std::vector<SmallModel> models;
  for (const BitMatrix& data : samples) {
    for (const size_t count : {0, 3, 8, 15}) {
      models.push_back({&data, {6, 0, std::span(edges).first(count)}});
    }
  }
  FitSmallModels(Kernels::Best(), {.steps = 2000}, Rng(3), models);
  for (const auto& [data, machine] : models) {
    BoltzmannMachine exact(6, 0, machine.edges());
    FitExact(Kernels::Best(), EmpiricalDistribution(data->States(), 6), {}, exact);
    EXPECT_NEAR(KernelDivergence(*data, machine), KernelDivergence(*data, exact), 0.005)
        << machine.edges().size();
  }
}

TEST(FitSmallModels, LongOrPersistentChainsReachTheMaximumLikelihoodThatOneSweepMisses) {
  // Two modes that a ring of edges cannot describe, so that the bias of CD-1 shows.
  StateTable p(64, 0.3 / 64);
  p[0b000000] += 0.4;
  p[0b111111] += 0.3;
  const BitMatrix data = Sample(p, 2000, Rng(0));
  const std::vector<Edge> ring = {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 5}};
  BoltzmannMachine exact(6, 0, ring);
  FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 6), {}, exact);
  const auto excess = [&](const SmallCdOptions& options) {
    SmallModel model{&data, {6, 0, ring}};
    FitSmallModels(Kernels::Best(), options, Rng(1), {&model, 1});
    return KernelDivergence(data, model.machine) - KernelDivergence(data, exact);
  };
  EXPECT_GT(excess({}), 0.005);
  EXPECT_LT(excess({.sweeps = 30}), 0.001);
  EXPECT_LT(excess({.rate = 0.1, .persistent = true}), 0.001);
}

TEST(FitSmallModels, AResultDoesNotDependOnItsCompany) {
  Rng rng(0);
  for (const size_t hidden : {0, 3}) {
    std::vector<BitMatrix> samples;
    for (size_t m = 0; m < 19; ++m) samples.push_back(BitMatrix::Random(3 + m, 5, 0.4, rng));
    const std::vector<Edge> edges = AllEdges(5);
    std::vector<SmallModel> start;
    for (size_t m = 0; m < 37; ++m) {
      const auto machine = BoltzmannMachine::Layered(5, hidden, std::span(edges).first(m % 11));
      start.push_back({&samples[m / 2], Randomized(machine, 0.1, rng.Fork(m))});
    }
    const SmallCdOptions options{.steps = 10, .batch = 7};
    std::vector<SmallModel> together = start;
    FitSmallModels(Kernels::Best(), options, Rng(1), together);
    for (size_t m = 0; m < start.size(); ++m) {
      SmallModel alone = start[m];
      FitSmallModels(Kernels::Best().Serial(), options, Rng(1), {&alone, 1});
      EXPECT_EQ(alone.machine, together[m].machine) << m;
      EXPECT_NE(alone.machine, start[m].machine) << m;
    }
  }
}

TEST(FitSmallModels, AnRbmLearnsWhatNoVbmCan) {
  // Three sharp modes need interactions above the second order.
  StateTable p(32, 0.25 / 32);
  for (const size_t mode : {0b00000, 0b01111, 0b11100}) p[mode] += 0.25;
  const BitMatrix data = Sample(p, 2000, Rng(0));
  BoltzmannMachine vbm(5, 0, AllEdges(5));
  FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 5), {}, vbm);
  SmallModel rbm{&data, BoltzmannMachine::Layered(5, 6, {})};
  rbm.machine.RandomizeHiddenWeights(0.1, Rng(1));
  FitSmallModels(Kernels::Best(), {.steps = 6000, .batch = 32, .rate = 0.5}, Rng(2), {&rbm, 1});
  EXPECT_LT(KernelDivergence(data, rbm.machine), KernelDivergence(data, vbm) / 2);
}

TEST(FitSmallModels, RefusesMachinesThatCannotShareAVector) {
  const BitMatrix data(3, 2);
  std::vector<SmallModel> unequal = {{&data, {2, 0, {}}}, {&data, {2, 1, {}}}};
  std::vector<SmallModel> hidden_edges = {{&data, {2, 2, AllEdges(4)}}};
  const BitMatrix wide_data(3, 17);
  std::vector<SmallModel> wide = {{&wide_data, {17, 0, {}}}};
  for (std::vector<SmallModel>* models : {&unequal, &hidden_edges, &wide}) {
    EXPECT_THROW(FitSmallModels(Kernels::Best(), {}, Rng(0), *models), std::invalid_argument);
  }
}

}  // namespace
}  // namespace boltzlab
