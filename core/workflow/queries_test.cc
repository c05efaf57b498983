// predict, transform, impute, sample with evidence, and the scores of rows.
#include <bit>
#include <numbers>
#include <numeric>
#include <sstream>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"
#include "core/io/model_file.h"
#include "core/workflow/describe.h"
#include "core/workflow/given.h"
#include "core/workflow/impute.h"
#include "core/workflow/log_z_token.h"
#include "core/workflow/predict.h"
#include "core/workflow/query_testing.h"
#include "core/workflow/sample.h"
#include "core/workflow/score.h"

namespace boltzlab {
namespace {

std::vector<uint32_t> FirstUnits(size_t count) {
  std::vector<uint32_t> units(count);
  std::iota(units.begin(), units.end(), 0);
  return units;
}

uint64_t KnownIn(const Observations& data, size_t r) {
  const uint64_t all = (uint64_t{1} << data.columns()) - 1;
  return data.complete() ? all : all & ~data.missing.view().row(r)[0];
}

// Complete rows, rows with holes, equal rows and a blank one.
Observations RowsOfEveryKind(size_t columns, Rng rng) {
  Observations data{BitMatrix(0, columns), BitMatrix(0, columns)};
  for (const double holes : {0.0, 0.3, 0.8, 0.3}) {
    Rng draws = rng.Fork(static_cast<uint64_t>(10 * holes));
    const Observations some = WithHoles(BitMatrix::Random(3, columns, 0.5, draws), holes, draws);
    data.values.Append(some.values.view());
    data.missing.Append(some.missing.view());
  }
  const Observations blank = WithHoles(BitMatrix(1, columns), 1, rng);
  data.values.Append(blank.values.view());
  data.missing.Append(blank.missing.view());
  return data;
}

void ExpectConditionalsOfEnumeration(const BoltzmannMachine& machine, const Observations& data) {
  const std::vector<double> exponents = PlainExponents(machine);
  std::vector<double> visible;
  std::vector<double> hidden;
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t unit = 0; unit < machine.units(); ++unit) {
      const uint64_t bit = uint64_t{1} << unit;
      const std::vector<double> p =
          PlainPosterior(exponents, KnownIn(data, r) & ~bit, data.values.view().row(r)[0]);
      double on = 0;
      for (size_t s = bit; s < p.size(); s = (s + 1) | bit) on += p[s];
      (unit < machine.visible() ? visible : hidden).push_back(on);
    }
  }
  const PredictResult predicted =
      PredictRows(Kernels::Best(), machine, data, FirstUnits(machine.visible()), {});
  EXPECT_TRUE(predicted.probabilities.exact());
  EXPECT_THAT(predicted.probabilities.values, AllNear(visible, 1e-8));
  if (machine.hidden() == 0) return;
  EXPECT_THAT(TransformRows(Kernels::Best(), machine, data, {}).probabilities.values,
              AllNear(hidden, 1e-8));
}

BitMatrix DrawGiven(const BoltzmannMachine& machine, const Observations& row, size_t count,
                    SampleResult& result) {
  BitMatrix rows(0, machine.visible());
  result = SampleRows(Kernels::Best(), machine, row, count, {},
                      [&](const BitMatrix& some) { rows.Append(some.view()); });
  return rows;
}

// That `drawn` has each state of the variables about as often as it should, given row r.
void ExpectPosteriorDraws(const BoltzmannMachine& machine, const Observations& data, size_t r,
                          const BitMatrix& drawn) {
  const std::vector<double> joint =
      PlainPosterior(PlainExponents(machine), KnownIn(data, r), data.values.view().row(r)[0]);
  std::vector<double> expected(size_t{1} << machine.visible());
  for (size_t s = 0; s < joint.size(); ++s) {
    expected[s % expected.size()] += joint[s] * static_cast<double>(drawn.rows());
  }
  std::vector<double> counts(expected.size());
  for (const uint32_t state : drawn.States()) ++counts[state];
  for (size_t s = 0; s < counts.size(); ++s) {
    EXPECT_NEAR(counts[s], expected[s], expected[s] > 0 ? 4.5 * std::sqrt(expected[s]) + 2 : 0);
  }
}

TEST(Predict, EqualsEnumerationOnMachinesOfEveryKindAndStrength) {
  for (const double sd : {1.0, 40.0, 3e5}) {
    for (const BoltzmannMachine& machine : MachinesOfEveryKind(sd, Rng(1))) {
      const Observations data = RowsOfEveryKind(4, Rng(2));
      ExpectConditionalsOfEnumeration(machine, data);
      ExpectConditionalsOfEnumeration(machine, data.CompleteRows());
    }
  }
}

TEST(Predict, EqualsEnumerationWhereItSumsOutALayerOrEliminates) {
  std::vector<Edge> ladder = Chain(13, 1).edges();  // Triangles, so that few units can be summed.
  for (uint32_t i = 2; i < 13; ++i) ladder.push_back({i - 2, i});
  std::vector<Edge> chain = Chain(13, 1).edges();
  chain.push_back({0, 2});
  for (const double sd : {1.0, 1e4}) {
    for (const BoltzmannMachine& shape :
         {BoltzmannMachine::Layered(5, 7, {}), BoltzmannMachine(9, 2, AllEdges(11)),
          BoltzmannMachine(10, 3, ladder), BoltzmannMachine(2, 11, chain)}) {
      ExpectConditionalsOfEnumeration(Randomized(shape, sd, Rng(3)),
                                      RowsOfEveryKind(shape.visible(), Rng(4)));
    }
  }
}

TEST(Predict, IsExactOnALongChainOfWhichOnlyTheEndIsKnown) {
  Observations row = WithHoles(BitMatrix(1, 200), 1, Rng(0));
  row.missing.Set(0, 0, false);
  row.values.Set(0, 0, true);
  std::vector<double> expected = {0.5};
  for (size_t i = 1; i < 200; ++i) expected.push_back((1 + std::pow(std::tanh(2), i)) / 2);
  const PredictResult result =
      PredictRows(Kernels::Best(), Chain(200, 8), row, FirstUnits(200), {});
  EXPECT_TRUE(result.probabilities.exact());
  EXPECT_THAT(result.probabilities.values, AllNear(expected, 1e-10));
}

TEST(Predict, EstimatesWithinItsErrorsJustAboveTheExactSize) {
  for (const size_t unknown : {22, 23}) {
    const BoltzmannMachine machine =
        Randomized({unknown + 1, 0, AllEdges(unknown + 1)}, 0.4, Rng(5));
    const StateTable eta =
        EtaFromP(Kernels::Best(), Exponentials(LogProbabilities(Kernels::Best(), machine)));
    const PredictResult result = PredictRows(
        Kernels::Best(), machine, GatedMagnet{unknown}.Row(true), FirstUnits(unknown + 1), {});
    const Conditionals& found = result.probabilities;
    ASSERT_EQ(found.exact(), unknown == 22);
    EXPECT_TRUE(found.converged());
    EXPECT_LT(found.largest_error, 0.01);
    const size_t gate = size_t{1} << unknown;
    for (size_t i = 0; i <= unknown; ++i) {
      const double truth = i < unknown ? eta[gate | size_t{1} << i] / eta[gate] : eta[gate];
      EXPECT_NEAR(found.values[i], truth, found.exact() ? 1e-10 : 4 * found.errors[i]);
    }
    EXPECT_EQ(result.diagnostics.size(), found.exact() ? 0 : 1);
  }
}

TEST(Predict, WeighsTwoModesAndAGateThatSwitchesThem) {
  // With the gate off the full mode has exp(-20) of the mass, and with it on three quarters.
  const GatedMagnet magnet{.size = 40, .tilt = -0.5, .pull = 0.53, .gate_bias = -1};
  for (const bool gate : {false, true}) {
    const std::vector<uint32_t> targets = {0, 40};
    const Conditionals found =
        PredictRows(Kernels::Best(), magnet.Machine(), magnet.Row(gate), targets, {}).probabilities;
    ASSERT_FALSE(found.exact());
    EXPECT_TRUE(found.converged());
    EXPECT_LT(found.largest_error, 0.015);
    EXPECT_NEAR(found.values[0], magnet.MeanGiven(gate), 4 * found.errors[0]);
    EXPECT_NEAR(found.values[1], magnet.GateMean(), 4 * found.errors[1]);
  }
}

TEST(Queries, NameTheRowsWhoseAnnealingFailsItsChecks) {
  BoltzmannMachine glass = Randomized({120, 0, AllEdges(120)}, 8, Rng(13));
  std::ranges::fill(glass.biases(), 0);
  for (size_t e = 0; const auto [a, b] : glass.edges()) {  // No field favours either value.
    glass.biases()[a] -= glass.weights()[e] / 2;
    glass.biases()[b] -= glass.weights()[e++] / 2;
  }
  Observations data{BitMatrix(2, 120), BitMatrix(2, 120)};
  for (size_t c = 1; c < 120; ++c) data.missing.Set(1, c, true);
  const InferOptions few_sweeps{.most_sweeps = 1 << 14};
  for (const uint32_t target : {0, 1}) {
    EXPECT_THAT(FindConditionals(Kernels::Best(), glass, data, {&target, 1}, few_sweeps, Rng(0))
                    .unconverged_rows,
                testing::ElementsAre(1));
  }
  EXPECT_THAT(DrawImputations(Kernels::Best(), glass, data, 1, few_sweeps, Rng(0)).unconverged_rows,
              testing::ElementsAre(1));
}

TEST(Transform, EstimatesJoinedHiddenUnitsAndRefusesAModelWithout) {
  const GatedMagnet magnet{.size = 30, .tilt = 0.02};
  BoltzmannMachine machine(1, 30, AllEdges(31));  // The gate, which does nothing, comes first.
  std::ranges::fill(machine.biases(), magnet.bias());
  std::ranges::fill(machine.weights().subspan(30), magnet.weight());
  const Conditionals found =
      TransformRows(Kernels::Best(), machine, {BitMatrix(1, 1)}, {}).probabilities;
  ASSERT_FALSE(found.exact());
  EXPECT_NEAR(found.values[29], magnet.MeanGiven(false), 4 * found.errors[29]);
  EXPECT_THAT(ErrorOf([] { TransformRows(Kernels::Best(), Chain(3, 1), {BitMatrix(1, 3)}, {}); }),
              testing::HasSubstr("no hidden units"));
}

TEST(Impute, DrawsTheJointPosteriorAndKeepsTheKnownCells) {
  constexpr size_t kDraws = 1000;
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1.5, Rng(6))) {
    const Observations data = RowsOfEveryKind(4, Rng(7));
    const ImputeResult result = ImputeRows(Kernels::Best(), machine, data, kDraws, {});
    EXPECT_TRUE(result.exact);
    for (size_t r = 0; r < data.rows(); ++r) {
      std::vector<size_t> places;
      for (size_t d = 0; d < kDraws; ++d) places.push_back(d * data.rows() + r);
      ExpectPosteriorDraws(machine, data, r, result.tables.Rows(places));
    }
  }
}

TEST(Impute, GivesTwoModesTheirShares) {
  const GatedMagnet magnet{.size = 40, .tilt = -0.5, .pull = 0.53};
  const ImputeResult result =
      ImputeRows(Kernels::Best(), magnet.Machine(), magnet.Row(true), 1000, {});
  EXPECT_FALSE(result.exact);
  EXPECT_TRUE(result.converged);
  EXPECT_NEAR(result.tables.ColumnMeans()[0], magnet.MeanGiven(true), 0.06);
}

TEST(SampleGiven, DrawsThePosteriorHoweverRareTheEvidence) {
  for (const double sd : {1.5, 3e5}) {
    for (const BoltzmannMachine& machine : MachinesOfEveryKind(sd, Rng(8))) {
      const Observations data = RowsOfEveryKind(4, Rng(9));
      for (size_t r = 2; r < 9; ++r) {
        SampleResult result;
        const Observations row = data.Rows(std::vector{r});
        ExpectPosteriorDraws(machine, data, r, DrawGiven(machine, row, 1000, result));
        EXPECT_TRUE(result.exact);
      }
    }
  }
}

TEST(SampleGiven, FollowsEvidenceThatSwitchesTheModeOrSettlesIt) {
  GatedMagnet magnet{.size = 40, .tilt = -0.5, .pull = 0.53, .gate_bias = -1e6};
  SampleResult result;
  EXPECT_NEAR(DrawGiven(magnet.Machine(), magnet.Row(true), 4000, result).ColumnMeans()[0],
              magnet.MeanGiven(true), 0.04);
  EXPECT_TRUE(result.converged && !result.exact);

  // The gate forces one unit, and the rest must still be weighed finely.
  magnet = {.size = 40, .tilt = -0.15};
  BoltzmannMachine forced = magnet.Machine();
  forced.weights()[39] = 1e6;
  const std::vector<double> means = DrawGiven(forced, magnet.Row(true), 4000, result).ColumnMeans();
  EXPECT_EQ(means[0], 1);
  EXPECT_NEAR(means[1], (magnet.Sum(false, 2) / magnet.Sum(false, 1) - 1) / 39, 0.04);
}

TEST(SampleGiven, RefusesToAnnealWhatRoundingWouldBlur) {
  const GatedMagnet magnet{.size = 40};
  BoltzmannMachine machine = magnet.Machine();
  machine.weights()[0] = 1e6;
  machine.biases()[0] = machine.biases()[1] = -5e5;
  SampleResult result;
  EXPECT_THAT(ErrorOf([&] { DrawGiven(machine, magnet.Row(true), 10, result); }),
              testing::HasSubstr("rounding"));
}

TEST(Given, ReadsBitsAndLabelsAndRefusesTheRest) {
  const std::vector<Variable> variables = {{"a", Coding{"no", "yes"}},
                                           {"a=b", Coding{"<=3", ">3"}},
                                           {"sex", Coding{"1", "2"}},
                                           {"age", Coding{.threshold = 40}}};
  const auto read = [&](const std::vector<std::string>& texts, bool labels = false) {
    std::vector<Given> given;
    for (const std::string& text : texts) given.push_back(ParseGiven(variables, text));
    const Observations row = EvidenceOf(variables, given, labels);
    std::string cells;
    for (size_t c = 0; c < 4; ++c) cells += row.IsMissing(0, c) ? '?' : "01"[row.values.Get(0, c)];
    return cells;
  };
  EXPECT_EQ(read({"A=YES", "a=1", "a=b=<=3"}), "10??");
  EXPECT_EQ(read({"a=0", "a=b=1", "sex=2", "age=1"}), "0111");
  EXPECT_EQ(read({"sex=1"}, true), "??0?");
  for (const auto& [text, words] : {std::pair{"sex=1", "the bit or the label"},
                                    {"a=no", "probability zero"},
                                    {"a=maybe", "'no' for 0 and 'yes' for 1"},
                                    {"age=50", "takes 0 or 1"},
                                    {"age=", "takes 0 or 1"},
                                    {"agee=1", "the nearest is 'age'"},
                                    {"age", "NAME=VALUE"}}) {
    const std::vector<std::string> texts = {"a=1", text};
    EXPECT_THAT(ErrorOf([&] { read(texts); }), testing::HasSubstr(words));
  }
}

TEST(Score, GivesEachRowAndTheirWeightedMean) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1, Rng(10))) {
    Observations data = RowsOfEveryKind(4, Rng(11));
    std::vector<double> rows;
    for (size_t r = 0; r < data.rows(); ++r) {
      rows.push_back(PlainLogLikelihood(machine, data.Rows(std::vector{r})));
    }
    data.weights.assign(data.rows(), 0.5);
    data.weights[4] = 4;
    const Likelihood score = ScoreRows(Kernels::Best(), machine, data, {}).likelihood;
    EXPECT_THAT(score.rows, AllNear(rows, 1e-10));
    EXPECT_NEAR(score.mean,
                std::inner_product(rows.begin(), rows.end(), data.weights.begin(), 0.0) / 10,
                1e-10);
  }
}

TEST(Score, ReusesLogZOnlyForItsOwnMachine) {
  const GatedMagnet magnet{.size = 40, .tilt = 0.1};
  BoltzmannMachine machine = magnet.Machine();
  const Observations zeros{BitMatrix(2, 41)};
  const Observations gate = magnet.Row(true);
  const std::vector<const Observations*> tables = {&zeros, &gate};
  const auto score = [&](const std::string& token, uint64_t seed = 0) {
    return ScoreTables(Kernels::Best(), machine, tables, {.seed = seed}, token);
  };
  const Scores first = score("");
  const Likelihood& annealed = first.tables[1].likelihood;
  EXPECT_NEAR(annealed.rows[0], std::log(0.5), 4 * annealed.row_errors[0]);
  EXPECT_EQ(first.tables[0].likelihood.log_z, annealed.log_z);
  const Likelihood again = score(first.log_z_token, 1).tables[0].likelihood;
  EXPECT_EQ(again.mean, first.tables[0].likelihood.mean);
  EXPECT_EQ(again.error, first.tables[0].likelihood.error);
  EXPECT_TRUE(again.converged && !again.exact);

  const Scores low = score(LogZToken(machine, {-1, 0.01, -1, -1, InferMethod::kAnnealing}));
  EXPECT_FALSE(low.tables[0].likelihood.converged);
  EXPECT_THAT(low.tables[0].diagnostics, testing::ElementsAre(Says("missed a mode")));
  // The warning has no ln Z of its own, which would lack the constant of the model's source.
  EXPECT_THAT(score(LogZToken(machine, {90, 1, 90, 92.5, InferMethod::kAnnealing, false}))
                  .tables[0]
                  .diagnostics,
              testing::ElementsAre(Says("ln Z 2.50 apart")));
  EXPECT_THAT(ErrorOf([&] { score("z1_1" + first.log_z_token.substr(3)); }),
              testing::HasSubstr("has been changed"));
  EXPECT_THAT(ErrorOf([&] { score("4.2"); }), testing::HasSubstr("log_z_token"));
  machine.weights()[7] += 1e-12;
  EXPECT_THAT(ErrorOf([&] { score(first.log_z_token); }), testing::HasSubstr("another model"));
}

TEST(Method, ChoosesBetweenExactSumsAndAnnealingInEveryQuery) {
  const Kernels kernels = Kernels::Best();
  const BoltzmannMachine chain = Chain(12, 2);
  Observations row = WithHoles(BitMatrix(1, 12), 1, Rng(0));
  row.missing.Set(0, 0, false);
  const std::vector<uint32_t> second = {1};
  for (const std::string method : {"auto", "exact", "annealing"}) {
    const InferenceOptions options{.method = method};
    const bool exact = method != "annealing";
    const Likelihood score = ScoreRows(kernels, chain, row, options).likelihood;
    EXPECT_EQ(score.exact, exact);
    EXPECT_NEAR(score.mean, std::log(0.5), 4 * score.error + 1e-12);
    const Conditionals found = PredictRows(kernels, chain, row, second, options).probabilities;
    EXPECT_EQ(found.exact(), exact);
    EXPECT_NEAR(found.values[0], Sigmoid(-1), 4 * found.largest_error + 1e-12);
    EXPECT_EQ(SampleRows(kernels, chain, row, 10, options, [](const BitMatrix&) {}).exact, exact);
    EXPECT_EQ(ImputeRows(kernels, chain, row, 1, options).exact, exact);
    EXPECT_EQ(DescribeModel(kernels, chain, nullptr, options).exact, exact);
  }
  EXPECT_THAT(ErrorOf([&] { ScoreRows(kernels, chain, row, {.method = "gibbs"}); }),
              testing::HasSubstr("annealing"));
}

TEST(Method, ExactGoesBeyondTheBudgetOrRefuses) {
  const GatedMagnet magnet{.size = 24, .tilt = 0.1};
  const std::vector<uint32_t> first = {0};
  const Conditionals found =
      PredictRows(Kernels::Best(), magnet.Machine(), magnet.Row(true), first, {.method = "exact"})
          .probabilities;
  EXPECT_TRUE(found.exact());
  EXPECT_NEAR(found.values[0], magnet.MeanGiven(true), 1e-10);
  const BoltzmannMachine dense = GatedMagnet{.size = 40}.Machine();
  EXPECT_THAT(
      ErrorOf([&] { ScoreRows(Kernels::Best(), dense, {BitMatrix(1, 41)}, {.method = "exact"}); }),
      testing::HasSubstr("too closely joined"));
}

// The binary instances of the UAI 2014 inference competition, with their published answers.
class UaiInstance : public testing::TestWithParam<std::string> {};

TEST_P(UaiInstance, HasItsPublishedLogZAndMarginals) {
  const std::string path = PublicData("uai/" + GetParam() + ".uai");
  if (path.empty()) GTEST_SKIP() << "BOLTZLAB_DATA lacks " << GetParam();
  Diagnostics diagnostics;
  const NamedModel model = ReadModel(Input::FromFile(path), diagnostics);
  const BoltzmannMachine& machine = model.machine;
  const std::optional<ExactPlan> plan = ExactPlan::For(machine, kWholeJobPasses);
  if (!plan) FAIL() << "there is no exact plan";
  std::vector<double> means(machine.units());
  const double log_z = plan->LogZ(Kernels::Best(), machine, means).value + model.constant;

  std::string word;
  double published = 0;  // To six digits.
  std::istringstream(ReadFile(path + ".PR")) >> word >> published;
  EXPECT_NEAR(log_z / std::numbers::ln10, published, 5e-6 * std::abs(published));
  std::istringstream marginals(ReadFile(path + ".MAR"));
  marginals >> word >> word;
  for (const double mean : means) {
    ASSERT_TRUE(marginals >> word >> word >> published);
    EXPECT_NEAR(mean, published, 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(Public, UaiInstance,
                         testing::Values("DBN_11", "DBN_14", "Grids_12", "Grids_13", "Grids_16",
                                         "Grids_18", "Segmentation_11", "Segmentation_12"));

}  // namespace
}  // namespace boltzlab
