#include "core/select/l1_ebic.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <string>

#include "core/base/file.h"
#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/base/text.h"
#include "core/learn/learner.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

BoltzmannMachine ConvergedL1Ebic(const BitMatrix& data, const L1EbicOptions& options = {}) {
  const L1EbicSummary summary = SelectByL1Ebic(Kernels::Best(), {data}, options);
  EXPECT_EQ(summary.reason, StopReason::kConverged);
  return summary.machine;
}

TEST(L1Ebic, FindsTreesAndLittleElse) {
  const KnownGraph graph(3, 10, 0, 2000, Rng(1));
  const BoltzmannMachine machine = ConvergedL1Ebic(graph.data);
  EXPECT_EQ(graph.CountTrue(machine.edges()), 27);
  EXPECT_LE(machine.edges().size(), 30);
}

TEST(L1Ebic, OrKeepsMoreThanAndAndALargerGammaKeepsFewer) {
  const BitMatrix data = KnownGraph(4, 10, 4, 250, Rng(2)).data;
  const std::vector<Edge> both = ConvergedL1Ebic(data).edges();
  const std::vector<Edge> either = ConvergedL1Ebic(data, {.rule = EdgeRule::kOr}).edges();
  const std::vector<Edge> strict = ConvergedL1Ebic(data, {.gamma = 2}).edges();
  EXPECT_TRUE(std::ranges::includes(either, both));
  EXPECT_GT(either.size(), both.size());
  EXPECT_LT(strict.size(), both.size());
}

TEST(L1Ebic, ARefitUndoesTheShrinkage) {
  const BitMatrix data = KnownGraph(1, 8, 0, 1000, Rng(3)).data;
  const BoltzmannMachine shrunken = ConvergedL1Ebic(data);
  const BoltzmannMachine refitted =
      Learn(Kernels::Best(), {data}, shrunken.edges(), {}, Rng(0)).machine;
  ASSERT_EQ(refitted.edges(), shrunken.edges());
  ASSERT_GE(refitted.edges().size(), 7);
  for (size_t e = 0; e < refitted.edges().size(); ++e) {
    EXPECT_GT(refitted.weights()[e] / shrunken.weights()[e], 1);
  }
}

TEST(L1Ebic, NeitherPatienceNorThreadsNorAvx2ChangeABit) {
  for (const size_t rows : {40, 300, 2000}) {
    const BitMatrix data = KnownGraph(5, 10, 3, rows, Rng(rows)).data;
    const Kernels narrow = Kernels::Avx2().value_or(Kernels::Best()).Serial();
    EXPECT_EQ(SelectByL1Ebic(narrow, {data}, {.patience = HUGE_VAL}).machine, ConvergedL1Ebic(data))
        << rows;
  }
}

TEST(L1Ebic, IsTheSameOnEveryVectorTargetOfAFamily) {
  const BitMatrix data = KnownGraph(3, 7, 2, 150, Rng(1)).data;
  const BoltzmannMachine best = SelectByL1Ebic(Kernels::Best(), {data}, {}).machine;
  const BoltzmannMachine plain = SelectByL1Ebic(Kernels::Reference(), {data}, {}).machine;
  for (const Kernels& kernels : Kernels::AllVector()) {
    const BoltzmannMachine machine = SelectByL1Ebic(kernels.Serial(), {data}, {}).machine;
    ASSERT_EQ(machine.edges(), plain.edges()) << kernels.name();
    for (size_t e = 0; e < plain.edges().size(); ++e)
      EXPECT_NEAR(machine.weights()[e], plain.weights()[e], 5e-3);
    if (kernels.family() == Kernels::Best().family()) {
      EXPECT_EQ(machine, best) << kernels.name();
    }
  }
}

TEST(L1Ebic, AwkwardColumnsGiveAFiniteModel) {
  const BoltzmannMachine machine = ConvergedL1Ebic(AwkwardColumns(200, 9, Rng(4)));
  EXPECT_EQ(machine.edges(), (std::vector<Edge>{{0, 1}}));
  EXPECT_TRUE(ParametersAreWithin(20, machine));
  EXPECT_THAT(ConvergedL1Ebic(BitMatrix(1, 3)).edges(), testing::IsEmpty());
  EXPECT_THAT(ConvergedL1Ebic(BitMatrix::FromStates({{0, 1}}, 1)).edges(), testing::IsEmpty());
  EXPECT_THAT(ConvergedL1Ebic(BitMatrix::FromStates({{0, 1, 2, 3}}, 2)).edges(),
              testing::IsEmpty());
}

TEST(L1Ebic, NamesABadGamma) {
  EXPECT_THAT(ErrorOf([] { ConvergedL1Ebic(BitMatrix(5, 2), {.gamma = -1}); }),
              testing::HasSubstr("gamma is -1"));
}

std::vector<std::vector<std::string>> ReadCells(const std::filesystem::path& file) {
  std::vector<std::vector<std::string>> cells;
  for (const std::string& line : Split(Trim(ReplaceAll(ReadFile(file), "\"", "")), '\n')) {
    cells.push_back(Split(Trim(line), ','));
  }
  return cells;
}

double Correlation(const std::vector<double>& x, const std::vector<double>& y) {
  const Moments of_x = MomentsOf(x);
  const Moments of_y = MomentsOf(y);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += (x[i] - of_x.mean) * (y[i] - of_y.mean);
  return sum / (static_cast<double>(x.size() - 1) * of_x.sd * of_y.sd);
}

// With a header, the first column is a label and is left out; without, names are V1, V2, ...
void ExpectToMatchIsingFit(const char* data_file, bool header, const char* edge_file) {
  if (PublicData(data_file).empty() || PublicData(edge_file).empty()) {
    GTEST_SKIP() << "BOLTZLAB_DATA lacks " << data_file << " or " << edge_file;
  }
  const auto cells = ReadCells(PublicData(data_file));
  const size_t skip = header ? 1 : 0;
  BitMatrix data(cells.size() - skip, cells[0].size() - skip);
  const size_t n = data.columns();
  std::map<std::string, size_t> index;
  for (size_t c = 0; c < n; ++c) {
    index[header ? cells[0][c + skip] : "V" + std::to_string(c + 1)] = c;
    for (size_t r = 0; r < data.rows(); ++r) data.Set(r, c, cells[r + skip][c + skip] == "1");
  }
  std::vector<double> matrix(n * n);
  const auto lines = ReadCells(PublicData(edge_file));
  for (const auto& line : std::span(lines).subspan(1)) {
    matrix[index.at(line[0]) * n + index.at(line[1])] = std::stod(line[2]);
  }

  const BoltzmannMachine machine = ConvergedL1Ebic(data);
  std::vector<double> ours;
  std::vector<double> theirs;
  double agreeing = 0;
  for (const auto [a, b] : AllEdges(n)) {
    ours.push_back(machine.Weight(a, b));
    theirs.push_back(matrix[a * n + b]);
    agreeing += (ours.back() == 0) == (theirs.back() == 0) ? 1 : 0;
  }
  const double agreement = agreeing / static_cast<double>(ours.size());
  EXPECT_GE(agreement, 0.95);
  EXPECT_GT(Correlation(ours, theirs), 0.99);
  EXPECT_THAT(ours, AllNear(theirs, 0.02));
  testing::Test::RecordProperty("agreement", std::to_string(agreement));
  testing::Test::RecordProperty("correlation", fmt::format("{}", Correlation(ours, theirs)));
}

TEST(L1Ebic, MatchesIsingFitOnAdhd) {
  ExpectToMatchIsingFit("user-files/ADHD.csv", true, "../reference/adhd_isingfit.csv");
}

TEST(L1Ebic, MatchesIsingFitOnNltcs) {
  ExpectToMatchIsingFit("benchmarks/nltcs.train.data", false, "../reference/nltcs_isingfit.csv");
}

}  // namespace
}  // namespace boltzlab
