#include "core/infer/sampling/annealer.h"

#include <bit>
#include <map>
#include <numeric>

#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/samples.h"
#include "core/infer/sampling/population.h"
#include "core/infer/sampling/testing.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// A temperature ladder from the uniform distribution misses a mode of each.
std::map<std::string, BoltzmannMachine> HiddenModes() {
  Sketch gate;
  gate.AddCore(1, gate.Add(59, 0, 0), -7, 4);
  Sketch two;
  two.AddCore(10, two.Add(40, 0, 0), -6, 3);
  Sketch three;
  const Units crowd = three.Add(40, 0, 0);
  const Units narrow = three.AddCore(7, crowd, -6, 1);
  three.Join(narrow, three.AddCore(6, crowd, 2, -1), -2);
  Sketch many;
  Units last;
  for (size_t k = 0; k < 8; ++k) {
    const Units core = many.AddCore(4, many.Add(12, 0, 0), -7, k % 2 == 0 ? 1 : -1);
    many.Join(last, core, 0.03);
    last = core;
  }
  return {{"gate", gate.Machine()},
          {"two modes", two.Machine()},
          {"three modes", three.Machine()},
          {"256 modes", many.Machine()}};
}

TEST(AnnealerTest, FindsHiddenModesWithNoData) {
  const Kernels kernels = Kernels::Best();
  for (const auto& [name, machine] : HiddenModes()) {
    SCOPED_TRACE(name);
    std::vector<double> means(machine.parameters().size());
    const double log_z = TreeOf(machine).LogPartition(kernels, machine.parameters(), means);
    means.resize(machine.units());
    for (const bool force : {false, true}) {
      const Samples samples =
          Sample(kernels, machine, 20000,
                 {.method = force ? MethodChoice::kAnnealing : MethodChoice::kAuto}, Rng(0));
      EXPECT_EQ(samples.exact, !force);
      EXPECT_TRUE(samples.converged);
      EXPECT_LE(samples.log_z.error, 0.02);
      EXPECT_NEAR(samples.log_z.value, log_z, 4 * samples.log_z.error + 1e-9);
      EXPECT_NEAR(samples.log_z.reverse, log_z, 0.1);
      EXPECT_GT(samples.effective, 10000);
      EXPECT_THAT(samples.rows.ColumnMeans(), AllNear(means, 0.02));
    }
  }
}

TEST(AnnealerTest, ManyRunsOfAFewDrawsGiveHiddenModesTheirShares) {
  const Kernels kernels = Kernels::Best();
  for (const auto& [name, machine] : HiddenModes()) {
    std::vector<double> means(machine.parameters().size());
    TreeOf(machine).LogPartition(kernels, machine.parameters(), means);
    means.resize(machine.units());
    BitMatrix pooled(0, machine.units());
    for (size_t seed = 0; seed < 30; ++seed) {
      const Samples few =
          Sample(kernels, machine, 20, {.method = MethodChoice::kAnnealing}, Rng(seed));
      EXPECT_TRUE(few.converged) << name;
      pooled.Append(few.rows.view());
    }
    // Four standard errors of 600 independent rows.
    EXPECT_THAT(pooled.ColumnMeans(), AllNear(means, 0.08)) << name;
  }
}

TEST(AnnealerTest, AnnealsTheMissingCellsOfRowsAcrossModes) {
  const BoltzmannMachine machine = HiddenModes().at("two modes");
  const Observations data =
      WithHoles(Sample(Kernels::Best(), machine, 12, {}, Rng(1)).rows, 0.9, Rng(2));
  const Likelihood truth = LogLikelihood(Kernels::Best(), machine, data, {}, Rng(0));
  const Likelihood score =
      LogLikelihood(Kernels::Best(), machine, data, {.method = MethodChoice::kAnnealing}, Rng(0));
  EXPECT_TRUE(truth.exact);
  EXPECT_EQ(score.method, InferMethod::kAnnealing);
  EXPECT_TRUE(score.converged);
  EXPECT_NEAR(score.mean, truth.mean, 4 * score.error);
  EXPECT_THAT(score.rows, AllNear(truth.rows, 0.15));
}

TEST(AnnealerTest, SpendsUntilThePrecisionIsReached) {
  const BoltzmannMachine chain = Chain(40, 3);
  const LogZEstimate log_z = FindLogZ(
      Kernels::Best(), chain, {.precision = 0.008, .method = MethodChoice::kAnnealing}, Rng(0));
  EXPECT_LE(log_z.error, 0.008);
  EXPECT_NEAR(log_z.value, std::log(2) + 39 * Softplus(-1.5), 4 * log_z.error);
}

// Eight one-hot groups that tend to agree. Nearly all of the mass is in the states where they do.
TEST(AnnealerTest, FindsEveryLevelOfCoupledOneHotGroups) {
  for (const uint32_t levels : {6, 20}) {
    BoltzmannMachine potts(8 * levels, 0, AllEdges(8 * levels));
    std::ranges::fill(potts.biases(), 20);
    for (size_t e = 0; const auto [a, b] : potts.edges()) {
      potts.weights()[e++] = a / levels == b / levels ? -60 : (a % levels == b % levels ? 2 : 0);
    }
    const Samples samples =
        Sample(Kernels::Best(), potts, 4000, {.method = MethodChoice::kAnnealing}, Rng(levels));
    EXPECT_TRUE(samples.converged);
    EXPECT_NEAR(samples.log_z.value, 8 * 20 + 28 * 2 + std::log(levels),
                4 * samples.log_z.error + 0.01);
    EXPECT_THAT(samples.rows.ColumnMeans(), testing::Each(testing::DoubleNear(1.0 / levels, 0.04)));
  }
}

// At the weaker coupling, some group often differs from the others.
TEST(AnnealerTest, IsRightOnOneHotGroupsWhoseValuesAreSwapped) {
  constexpr size_t kLevels = 30;
  for (const double coupling : {1.2, 2.0}) {
    SCOPED_TRACE(coupling);
    Sketch potts;
    for (size_t group = 0; group < 8; ++group) {
      for (const uint32_t unit : potts.Add(kLevels, 12, -45)) {
        for (size_t k = 1; k <= group; ++k)
          potts.Join({unit - static_cast<uint32_t>(k * kLevels)}, {unit}, coupling);
      }
    }
    // The sum over how many groups take each level, by the exponential generating function.
    std::vector<double> series(9);
    series[0] = 1;
    for (size_t level = 0; level < kLevels; ++level) {
      for (int total = 8; total > 0; --total) {
        for (int k = 1; k <= total; ++k) {
          series[total] +=
              series[total - k] * std::exp(coupling * k * (k - 1) / 2) / std::tgamma(k + 1);
        }
      }
    }
    // The swap divides every weight by that of the state with the first of each three units on.
    const double swapped = 80 * 12 - 8 * 45 * 45 + 10 * 28 * coupling;
    const LogZEstimate log_z = FindLogZ(Kernels::Best(), potts.Machine(), {}, Rng(0));
    EXPECT_TRUE(log_z.converged);
    EXPECT_LT(log_z.error, 0.03);
    EXPECT_NEAR(log_z.value, 8 * 12 + std::log(std::tgamma(9) * series[8]) - swapped,
                3 * log_z.error);
  }
}

TEST(AnnealerTest, WeighsTheStatesOfAColdSpinGlassThatNoSearchFinds) {
  const BoltzmannMachine glass = SpinGlass(160, LatticeEdges({4, 4, 10}, 2), 3, Rng(1));
  std::vector<double> moments(glass.parameters().size());
  const double log_z = TreeOf(glass).LogPartition(Kernels::Best(), glass.parameters(), moments);
  const Samples samples =
      Sample(Kernels::Best(), glass, 200,
             {.method = MethodChoice::kAnnealing, .most_sweeps = 1 << 22}, Rng(0));
  EXPECT_TRUE(samples.converged);
  EXPECT_LE(samples.log_z.error, 0.2);
  EXPECT_NEAR(samples.log_z.value, log_z, 3 * samples.log_z.error);
  for (size_t e = 0; const auto [a, b] : glass.edges()) {
    double both = 0;
    for (size_t r = 0; r < 200; ++r) both += samples.rows.Get(r, a) && samples.rows.Get(r, b);
    EXPECT_NEAR(both / 200, moments[160 + e++], 2 / std::sqrt(samples.effective));
  }
}

TEST(AnnealerTest, StatesAnErrorThatCoversWhatALowCapLeavesOut) {
  const BoltzmannMachine glass = SpinGlass(196, LatticeEdges({14, 14}), 8, Rng(2));
  const double log_z = TreeOf(glass).LogPartition(Kernels::Best(), glass.parameters());
  for (const size_t cap : {1, 1 << 17, 1 << 19}) {
    const LogZEstimate found = FindLogZ(
        Kernels::Best(), glass, {.method = MethodChoice::kAnnealing, .most_sweeps = cap}, Rng(cap));
    EXPECT_FALSE(found.converged);
    EXPECT_GE(found.error, 0.2);
    EXPECT_NEAR(found.value, log_z, 3 * found.error);
  }
}

// Each hidden unit stores a random pattern of 120 units, whose mode has exp(its lead) times the
// weight of the states with no hidden unit on. Those with two on weigh next to nothing.
struct StoredPatterns {
  static constexpr size_t kVisible = 120;

  StoredPatterns(const std::vector<double>& leads, Rng rng)
      : patterns(BitMatrix::Random(leads.size(), kVisible, 0.5, rng)),
        machine(BoltzmannMachine::Layered(kVisible, leads.size(), {})),
        log_z(kVisible * std::log(2) + Softplus(LogSumExp(leads))) {
    std::ranges::copy(leads, machine.biases().begin() + kVisible);
    for (size_t e = 0; const auto [a, b] : machine.edges()) {
      const double weight = machine.weights()[e++] = patterns.Get(b - kVisible, a) ? 3 : -3;
      machine.biases()[b] -= Softplus(weight) - Softplus(0);
    }
  }

  // Of the rows that lie at each pattern.
  std::vector<double> SharesIn(const BitMatrix& rows) const {
    std::vector<double> shares(patterns.rows());
    for (size_t r = 0; r < rows.rows(); ++r) {
      for (size_t k = 0; k < shares.size(); ++k) {
        int distance = 0;
        for (size_t w = 0; w < 2; ++w) {
          distance += std::popcount(rows.view().row(r)[w] ^ patterns.view().row(k)[w]);
        }
        if (distance < 24) shares[k] += 1 / static_cast<double>(rows.rows());
      }
    }
    return shares;
  }

  BitMatrix patterns;
  BoltzmannMachine machine;
  double log_z;
};

TEST(AnnealerTest, GivesEachStoredPatternItsShare) {
  std::vector<double> one_heavy(30, 0);
  one_heavy[13] = 10;
  for (const std::vector<double>& leads : {one_heavy, std::vector(50, 3.0)}) {
    const StoredPatterns stored(leads, Rng(leads.size()));
    const Samples samples = Sample(Kernels::Best(), stored.machine, 4000, {}, Rng(0));
    EXPECT_TRUE(samples.converged);
    EXPECT_NEAR(samples.log_z.value, stored.log_z, 4 * samples.log_z.error);
    EXPECT_THAT(stored.SharesIn(samples.rows), AllNear(SharesOf(leads), 0.011));
  }
}

// All pairs have one weight, so the number of ones has a known distribution. About 1% of the mass
// is in a crowded phase.
struct Crowd {
  static constexpr size_t kUnits = 100;

  explicit Crowd(double coupling, double field = -0.055) {
    const double weight = coupling / (kUnits - 1);
    const double bias = -coupling / 2 + field;
    std::ranges::fill(machine.biases(), bias);
    std::ranges::fill(machine.weights(), weight);
    std::vector<double> logs = {0};
    for (size_t k = 0; k < kUnits; ++k) {
      const auto ones = static_cast<double>(k);
      logs.push_back(logs.back() + std::log((kUnits - ones) / (ones + 1)) + bias + weight * ones);
    }
    log_z = LogSumExp(logs);
    by_ones = SharesOf(logs);
    rows.Append(BitMatrix::Random(4, kUnits, 0.9, rng).view());
  }

  double Crowded() const { return std::accumulate(by_ones.begin() + 50, by_ones.end(), 0.0); }

  BoltzmannMachine machine{kUnits, 0, AllEdges(kUnits)};
  double log_z = 0;
  std::vector<double> by_ones;
  Rng rng{0};
  BitMatrix rows = BitMatrix::Random(400, kUnits, 0.1, rng);
};

TEST(AnnealerTest, WeighsALightCrowdedPhase) {
  const Crowd crowd(5.2);
  for (const bool weighted : {false, true}) {
    const Samples samples = Sample(Kernels::Best(), crowd.machine, 60000,
                                   {.known_rows = &crowd.rows, .weighted = weighted}, Rng(1));
    EXPECT_TRUE(samples.converged);
    EXPECT_NEAR(samples.log_z.value, crowd.log_z, 4 * samples.log_z.error);
    ASSERT_TRUE(weighted || samples.weights.empty());
    double crowded = 0;
    for (size_t r = 0; r < 60000; ++r) {
      if (samples.rows.RowSum(r) >= 50) crowded += samples.weights.empty() ? 1 : samples.weights[r];
    }
    EXPECT_NEAR(crowded / 60000 / crowd.Crowded(), 1, 0.25);
  }
}

TEST(AnnealerTest, SplittingFillsAndWeighsACrowdedPhaseTooRareForPlainChains) {
  constexpr size_t kChains = 1024;
  constexpr size_t kReadings = 20;
  const Crowd crowd(4.9, -0.12);
  ASSERT_LT(crowd.Crowded(), 1.0 / kChains);
  const Context context = Kernels::Best();
  const CompiledModel model(crowd.machine);
  Stage stage(context, "sampling", 1);
  Population population{BitMatrix(kChains, Crowd::kUnits), std::vector<double>(kChains),
                        std::vector<uint32_t>(kChains)};
  double chains = 0;
  double mass = 0;
  for (size_t reading = 0; reading < kReadings; ++reading) {
    EquilibrateAndSplit(context, model, {}, std::vector<double>(Crowd::kUnits), {},
                        reading == 0 ? 500 : 100, Rng(reading), stage, population);
    for (size_t r = 0; const double share : SharesOf(population.log_weights)) {
      if (population.states.RowSum(r++) < 50) continue;
      chains += 1.0 / kReadings;
      mass += share / kReadings;
    }
  }
  EXPECT_GT(chains, 50);
  EXPECT_NEAR(mass / crowd.Crowded(), 1, 0.2);
}

TEST(AnnealerTest, WeighsACrowdedPhaseThatKeepsItsChains) {
  const Crowd crowd(40);
  const Samples samples = Sample(Kernels::Best(), crowd.machine, 2000,
                                 {.known_rows = &crowd.rows, .weighted = true}, Rng(2));
  EXPECT_TRUE(samples.converged);
  EXPECT_NEAR(samples.log_z.value, crowd.log_z, 4 * samples.log_z.error);
}

TEST(AnnealerTest, AdmitsThatAHopelessCapHasNotConverged) {
  const BoltzmannMachine glass = SpinGlass(300, AllEdges(300), 0.25, Rng(0));
  const LogZEstimate log_z = FindLogZ(Kernels::Best(), glass, {.most_sweeps = 1}, Rng(1));
  EXPECT_FALSE(log_z.converged);
}

TEST(AnnealerTest, IsRightWithHugeWeights) {
  for (const double weight : {30, 1200}) {  // The second is beyond the kernels' tables.
    Sketch copies;
    copies.Add(30, -weight * 29 / 2, weight);
    const LogZEstimate log_z =
        FindLogZ(Kernels::Best(), copies.Machine(), {.precision = 0.1}, Rng(0));
    // All off and all on have one weight, and the swap of 10 units divides it by theirs.
    EXPECT_TRUE(log_z.converged);
    EXPECT_NEAR(log_z.value, std::log(2) + weight * (10 * 29 / 2.0 - 45), 4 * log_z.error);
  }
}

TEST(AnnealerTest, GivesTheSameBitsOnOneThreadAndOnMany) {
  const BoltzmannMachine machine = HiddenModes().at("three modes");
  const InferOptions options{.method = MethodChoice::kAnnealing};
  const Samples serial = Sample(Kernels::Best().Serial(), machine, 3000, options, Rng(0));
  const Samples parallel = Sample(Kernels::Best(), machine, 3000, options, Rng(0));
  EXPECT_EQ(parallel.rows, serial.rows);
  EXPECT_EQ(parallel.log_z.value, serial.log_z.value);
}

TEST(AnnealerTest, ReportsProgressAndCanBeStopped) {
  double share = 0;
  const Controls controls{.on_progress = [&](const StageProgress& now) { share = now.share; },
                          .should_stop = [&] { return share > 0; }};
  const auto work = [](const Context& context) {
    FindLogZ(context, Chain(40, 3), {.method = MethodChoice::kAnnealing}, Rng(0));
  };
  EXPECT_THROW(Context::Run(controls, work), Interrupted);
}

}  // namespace
}  // namespace boltzlab
