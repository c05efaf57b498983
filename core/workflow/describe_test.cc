#include "core/workflow/describe.h"

#include <bit>

#include "core/base/testing.h"
#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"
#include "core/workflow/query_testing.h"

namespace boltzlab {
namespace {

Description Described(const BoltzmannMachine& machine, const Observations& rows) {
  return DescribeModel(Kernels::Best(), machine, &rows, {});
}

DataDescription DataOf(const Description& found) { return found.data.value_or(DataDescription()); }

Observations DrawnFrom(const BoltzmannMachine& machine, size_t rows, uint64_t seed) {
  return {Sample(Kernels::Best(), machine, rows, {}, Rng(seed)).rows};
}

double CoinEntropy(double p) { return -p * std::log(p) - (1 - p) * std::log(1 - p); }

// Of variables 0, 2 and 3 under a distribution over states.
double PlainTriplet(const std::vector<double>& p) {
  std::array<double, 4> means{};
  for (size_t s = 0; s < p.size(); ++s) {
    for (size_t i = 0; i < 4; ++i) means[i] += p[s] * static_cast<double>(s >> i & 1);
  }
  double sum = 0;
  for (size_t s = 0; s < p.size(); ++s) {
    double product = p[s];
    for (const size_t i : {0, 2, 3}) product *= static_cast<double>(s >> i & 1) - means[i];
    sum += product;
  }
  return sum;
}

TEST(Describe, EqualsEnumerationOnMachinesOfEveryKind) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1.5, Rng(1))) {
    const std::vector<double> p = BruteForce(machine).p;
    double entropy = 0;
    std::vector<double> sums(5);
    std::vector<double> means(4);
    for (size_t s = 0; s < p.size(); ++s) {
      entropy -= p[s] * std::log(p[s]);
      sums[std::popcount(s)] += p[s];
      for (size_t i = 0; i < 4; ++i) means[i] += p[s] * static_cast<double>(s >> i & 1);
    }
    double apart = 0;
    for (const double mean : means) apart += CoinEntropy(mean);
    const Description found = Described(machine, DrawnFrom(machine, 100, 2));
    EXPECT_TRUE(found.exact);
    EXPECT_NEAR(found.information.entropy.value, entropy, 1e-12);
    EXPECT_NEAR(found.information.multi_information.value, apart - entropy, 1e-12);
    for (size_t k = 0; k < 5; ++k) EXPECT_NEAR(found.row_sums[k].value, sums[k], 1e-12);
    EXPECT_NEAR(DataOf(found).triplets.at(2).model.value, PlainTriplet(p), 1e-12);
  }
}

TEST(Describe, WeighsRowsAndUsesWhatIsKnownOfThem) {
  Rng rng(3);
  Observations data = WithHoles(BitMatrix::Random(150, 4, 0.3, rng), 0.1, rng);
  for (const bool weighted : {false, true}) {
    for (size_t r = 0; weighted && r < data.rows(); ++r)
      data.weights.push_back(0.1 + rng.Uniform());
    std::vector<double> with_triplet(16);
    double total = 0;
    std::array<double, 2> complete{};  // All of them, and those with no ones.
    for (size_t r = 0; r < data.rows(); ++r) {
      const double weight = weighted ? data.weights[r] : 1;
      if (data.MissingIn(r) > (data.IsMissing(r, 1) ? 1 : 0)) continue;
      with_triplet[data.values.view().row(r)[0]] += weight;
      total += weight;
      if (data.MissingIn(r) > 0) continue;
      complete[0] += weight;
      complete[1] += data.values.RowSum(r) == 0 ? weight : 0;
    }
    for (double& weight : with_triplet) weight /= total;
    const Description found = Described(Chain(4, 1), data);
    EXPECT_NEAR(DataOf(found).triplets.at(2).data.value, PlainTriplet(with_triplet), 1e-12);
    EXPECT_NEAR(DataOf(found).row_sums[0].value, complete[1] / complete[0], 1e-12);
    EXPECT_THAT(found.diagnostics, testing::Contains(Says("missing cells")));
  }
}

TEST(Describe, EstimatesTheDatasEntropyWithinItsErrorOrRefuses) {
  const BoltzmannMachine machine = Randomized({10, 0, AllEdges(10)}, 1.2, Rng(4));
  const Information truth = DescribeModel(Kernels::Best(), machine, nullptr, {}).information;
  for (const size_t rows : {30, 1500}) {
    constexpr size_t kTables = 40;
    double sum = 0;
    double squares = 0;
    double of_triplets = 0;
    for (size_t seed = 0; seed < kTables; ++seed) {
      const Description found = Described(machine, DrawnFrom(machine, rows, seed));
      const DataDescription data = DataOf(found);
      if (rows == 30) {
        EXPECT_FALSE(data.information || data.share);
        EXPECT_THAT(found.diagnostics, testing::ElementsAre(Says("cannot be estimated")));
        continue;
      }
      EXPECT_THAT(found.diagnostics, testing::IsEmpty());
      EXPECT_NEAR(data.share.value_or(Quantity()).value, 1,
                  4 * data.share.value_or(Quantity()).error);
      const Quantity entropy = data.information.value_or(Information()).entropy;
      sum += (entropy.value - truth.entropy.value) / entropy.error;
      squares += Square((entropy.value - truth.entropy.value) / entropy.error);
      for (const auto& [variables, model, seen] : data.triplets) {
        of_triplets += Square((model.value - seen.value) / seen.error) / 120;
      }
    }
    if (rows == 30) continue;
    EXPECT_NEAR(sum / kTables, 0, 0.5);
    EXPECT_NEAR(std::sqrt(squares / kTables), 0.9, 0.4);
    EXPECT_NEAR(std::sqrt(of_triplets / kTables), 0.9, 0.3);
  }
}

TEST(Describe, GivesNoShareOfNothingAndWarnsOfTheWrongModel) {
  const Description independent = Described(Chain(5, 0), DrawnFrom(Chain(5, 0), 2000, 5));
  EXPECT_TRUE(DataOf(independent).information);
  EXPECT_FALSE(DataOf(independent).share);
  // The opposite chain has the same entropy, and explains nothing.
  EXPECT_THAT(Described(Chain(5, -3), DrawnFrom(Chain(5, 3), 2000, 6)).diagnostics,
              testing::ElementsAre(Says("not what the model explains")));
}

TEST(Describe, HasTheExactEntropyOfALongChain) {
  const Description found = Described(Chain(100, 3), {ChainRows(50, 100, 3, Rng(7))});
  EXPECT_NEAR(found.information.entropy.value, std::log(2) + 99 * CoinEntropy(Sigmoid(1.5)), 1e-9);
  EXPECT_EQ(found.information.entropy.error, 0);
  ASSERT_EQ(DataOf(found).triplets.size(), 5000);
  double squares = 0;  // By symmetry, every triplet is 0.
  for (const TripletPair& triplet : DataOf(found).triplets) {
    squares += Square(triplet.model.value / triplet.model.error);
  }
  EXPECT_NEAR(squares / 5000, 1, 0.2);
}

TEST(Describe, EstimatesTheEntropyOfVariablesBehindAHiddenUnit) {
  // A fair hidden coin makes 30 variables each 1 with chance 0.3 or 0.7.
  BoltzmannMachine machine = BoltzmannMachine::Layered(30, 1, {});
  const double logit = std::log(0.7 / 0.3);
  std::ranges::fill(machine.biases(), -logit);
  std::ranges::fill(machine.weights(), 2 * logit);
  machine.biases()[30] = -30 * logit;
  double entropy = 0;
  for (size_t k = 0; k <= 30; ++k) {
    const double p =
        (std::pow(0.3, k) * std::pow(0.7, 30 - k) + std::pow(0.7, k) * std::pow(0.3, 30 - k)) / 2;
    entropy -= std::exp(GatedMagnet{30}.LogChoose(k)) * p * std::log(p);
  }
  const Information found = DescribeModel(Kernels::Best(), machine, nullptr, {}).information;
  EXPECT_LT(found.entropy.error, 0.01);
  EXPECT_NEAR(found.entropy.value, entropy, 4 * found.entropy.error);
  EXPECT_NEAR(found.multi_information.value, 30 * std::log(2) - entropy,
              4 * found.multi_information.error);
}

TEST(Describe, HasTheMomentsOfEveryKindOfMachine) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(3, Rng(2))) {
    const std::vector<double> p = BruteForce(machine).p;
    const auto mean_of = [&](size_t mask) {
      double sum = 0;
      for (size_t s = 0; s < p.size(); ++s) sum += (s & mask) == mask ? p[s] : 0;
      return sum;
    };
    for (const char* method : {"exact", "annealing"}) {
      const Description found =
          DescribeModel(Kernels::Best(), machine, nullptr, {.precision = 0.1, .method = method});
      ASSERT_EQ(found.pairs.size(), 6);
      for (const auto& [pair, covariance, correlation] : found.pairs) {
        const double a = mean_of(1U << pair.a);
        const double b = mean_of(1U << pair.b);
        const double truth = mean_of(1U << pair.a | 1U << pair.b) - a * b;
        EXPECT_NEAR(found.means[pair.b].value, b, 1e-12 + 4 * found.means[pair.b].error);
        EXPECT_NEAR(covariance.value, truth, 1e-12 + 4 * covariance.error);
        EXPECT_LT(covariance.error, 0.01);
        if (found.exact) {
          EXPECT_NEAR(correlation, truth / std::sqrt(a * (1 - a) * b * (1 - b)), 1e-6);
        }
      }
    }
  }
}

TEST(Describe, GivesALongChainExactCorrelationsAndBinomialRowSums) {
  std::vector<Edge> edges;
  for (uint32_t a = 0; a < 1199; ++a) edges.push_back({a, a + 1});
  BoltzmannMachine chain(1200, 0, edges);  // Of spins with J = 0.5 and no field.
  std::ranges::fill(chain.weights(), 2);
  std::ranges::fill(chain.biases(), -2);
  chain.biases()[0] = chain.biases()[1199] = -1;
  const Description found = DescribeModel(Kernels::Best(), chain, nullptr, {.precision = 1});
  ASSERT_EQ(found.pairs.size(), 1199);
  for (const PairCorrelation& pair : found.pairs)
    EXPECT_NEAR(pair.correlation, std::tanh(0.5), 1e-9);
  for (const size_t k : {100, 600, 700}) {
    EXPECT_NEAR(std::log(found.independent_row_sums[k]),
                GatedMagnet{1200}.LogChoose(k) - 1200 * std::log(2), 1e-6);
  }
}

TEST(Describe, EstimatesTwoModesWithinItsErrors) {
  const GatedMagnet magnet{.size = 40, .tilt = 0.03, .gate_bias = -100};
  const Description found =
      DescribeModel(Kernels::Best(), magnet.Machine(), nullptr, {.precision = 0.05});
  EXPECT_TRUE(found.converged && !found.exact);
  double entropy = 0;
  for (size_t k = 0; k <= 40; ++k) {
    const double p = magnet.Weight(k, false) / magnet.Sum(false);
    entropy -= p * (std::log(p) - magnet.LogChoose(k));
    EXPECT_NEAR(found.row_sums[k].value, p, 4 * found.row_sums[k].error);
  }
  const Information& information = found.information;
  EXPECT_NEAR(information.entropy.value, entropy, 4 * information.entropy.error);
  EXPECT_NEAR(information.multi_information.value,
              40 * CoinEntropy(magnet.MeanGiven(false)) - entropy,
              4 * information.multi_information.error);
}

}  // namespace
}  // namespace boltzlab
