// Kinds of table on which a fit above 20 variables is easily far off.
#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "core/base/testing.h"
#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"
#include "core/workflow/fit.h"
#include "core/workflow/score.h"

namespace boltzlab {
namespace {

// row(rng) gives the cell of each column of one row.
using RowMaker = std::function<std::function<bool(size_t)>(Rng&)>;

DataTable Made(size_t rows, size_t columns, const RowMaker& row) {
  DataTable data{.cells = {BitMatrix(rows, columns)}};
  for (size_t c = 0; c < columns; ++c) data.variables.push_back({fmt::format("x{}", c)});
  Rng rng(columns);
  for (size_t r = 0; r < rows; ++r) {
    const auto cell = row(rng);
    for (size_t c = 0; c < columns; ++c) data.cells.values.Set(r, c, cell(c));
  }
  return data;
}

DataTable OfKind(const std::string& kind) {
  return Made(kind == "SharedDrive" ? 4000 : 600, 28, [&](Rng& rng) {
    return [&rng, &kind, draw = rng.Uniform()](size_t c) {
      if (kind == "Copies") return c < 7 ? draw < 0.3 : rng.Uniform() < 0.5;
      if (kind == "SkipPattern") return draw < 0.5 && (c == 0 || rng.Uniform() < 0.5);
      if (kind == "OneHot") return static_cast<size_t>(28 * draw) == c;
      if (kind == "Dense") return rng.Uniform() < (draw < 0.1 ? 0.7 : 0.97);
      return rng.Uniform() < (draw < 0.1 ? 0.2 : 0.02);
    };
  });
}

BitMatrix Drawn(const BoltzmannMachine& machine, size_t count) {
  return Sample(Kernels::Best(), machine, count, {}, Rng(1)).rows;
}

double TrainingScore(const FitResult& fit, const DataTable& data) {
  return ScoreRows(Kernels::Best(), fit.model.machine, data.cells, {}).likelihood.mean;
}

class AwkwardColumnsTest : public testing::TestWithParam<std::string> {};

TEST_P(AwkwardColumnsTest, DefaultFitsMatchTheDataAndBeatIndependence) {
  const DataTable data = OfKind(GetParam());
  const double independent = TrainingScore(Fit(Kernels::Best(), data, {.select = "none"}), data);
  const std::vector<double> means = data.cells.values.ColumnMeans();
  for (const FitOptions& options :
       std::vector<FitOptions>{{}, {.select = "full"}, {.hidden = 3}, {.hidden = 16}}) {
    SCOPED_TRACE(fmt::format("select '{}', hidden {}", options.select, options.hidden.value_or(0)));
    const FitResult fit = Fit(Kernels::Best(), data, options);
    // These hidden units cannot keep a row to one level, and the check says so.
    EXPECT_EQ(fit.converged, GetParam() != "OneHot" || options.hidden.value_or(0) == 0);
    const RecordedValues outcome = fit.model.fit.value_or(FitRecord()).outcome;
    EXPECT_LE(std::get<double>(outcome.at("moments_rms")), 1);
    EXPECT_LE(std::get<double>(outcome.at("moments_worst")),
              std::get<double>(outcome.at("moments_limit")));
    EXPECT_GT(TrainingScore(fit, data), independent - 0.02);
    const std::vector<double> drawn = Drawn(fit.model.machine, 20000).ColumnMeans();
    for (size_t c = 0; c < means.size(); ++c) {
      EXPECT_NEAR(
          drawn[c], means[c],
          3 * std::sqrt(means[c] * (1 - means[c]) / static_cast<double>(data.cells.rows())));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, AwkwardColumnsTest,
                         testing::Values("Copies", "SkipPattern", "OneHot", "Dense", "SharedDrive"),
                         [](const auto& kind) { return kind.param; });

TEST(FitCheckTest, TheDefaultFitOfALargeOneHotGroupDrawsOneLevelARow) {
  const DataTable data = Made(800, 43, [](Rng& rng) {
    return [&rng, level = rng.Below(40)](size_t c) {
      return c < 40 ? c == level : rng.Uniform() < 0.5;
    };
  });
  const FitResult fit = Fit(Kernels::Best(), data, {});
  EXPECT_TRUE(fit.converged);
  EXPECT_NEAR(TrainingScore(fit, data), -std::log(40) - 3 * std::log(2), 0.08);
  const BitMatrix drawn = Drawn(fit.model.machine, 4000).FirstColumns(40);
  size_t one_hot = 0;
  for (size_t r = 0; r < drawn.rows(); ++r) one_hot += drawn.RowSum(r) == 1 ? 1 : 0;
  EXPECT_GT(one_hot, 3880);
}

TEST(FitCheckTest, ALearnerThatMissesSaysSoAndWhatToDo) {
  const FitResult fit =
      Fit(Kernels::Best(), OfKind("SharedDrive"), {.select = "full", .learner = "pl"});
  EXPECT_FALSE(fit.converged);
  EXPECT_THAT(fit.diagnostics,
              testing::Contains(testing::AllOf(Says("not converged"), Says("learner=auto"))));
  EXPECT_THAT(fit.diagnostics,
              testing::Not(testing::Contains(testing::Field(&Diagnostic::code, "converged"))));
}

TEST(FitCheckTest, TheModelFileRecordsTheFit) {
  const NamedModel model =
      Fit(Kernels::Best(), OfKind("Copies"), {.gamma = 0.5, .seed = UINT64_MAX}).model;
  Diagnostics diagnostics;
  const std::string json = ToJson(model);
  EXPECT_EQ(ReadModel(Input::FromBytes("m", json), diagnostics), model);
  EXPECT_THAT(diagnostics, testing::IsEmpty());
  for (const char* part :
       {R"("converged": true)", R"("gamma": 0.5)", R"("seed": 18446744073709551615)",
        R"("rate": null)", R"("learner": "ml")", "moments_rms"}) {
    EXPECT_THAT(json, testing::HasSubstr(part));
  }
}

TEST(FitCheckTest, ManyConstantColumnsAddFewOnesToARow) {
  const DataTable data = Made(40, 3000, [](Rng& rng) {
    return [&rng](size_t c) { return c < 10 && rng.Uniform() < 0.4; };
  });
  const std::vector<double> means =
      Drawn(Fit(Kernels::Best(), data, {.select = "none"}).model.machine, 1000).ColumnMeans();
  EXPECT_NEAR(std::accumulate(means.begin(), means.end(), 0.0), 4, 0.7);
}

TEST(FitCheckTest, RowsWithNoKnownCellChangeNothing) {
  DataTable data = Made(70, 6, [](Rng& rng) {
    return [&rng, on = rng.Uniform() < 0.5](size_t c) { return c < 2 ? on : rng.Uniform() < 0.5; };
  });
  const NamedModel alone = Fit(Kernels::Best(), data, {}).model;
  Rng rng(0);
  data.cells.missing = BitMatrix(70, 6);
  data.cells.missing.Append(BitMatrix::Random(210, 6, 1.0, rng).view());
  data.cells.values.Append(BitMatrix(210, 6).view());
  EXPECT_EQ(Fit(Kernels::Best(), data, {}).model, alone);
}

// Sweeps alone would leave every skipped block in the mode that it started in.
TEST(FitCheckTest, ASkippedBlockOfNearCopiesKeepsTheSharesOfItsModes) {
  DataTable data = Made(400, 32, [](Rng& rng) {
    return [&rng, on = rng.Uniform() < 0.7](size_t c) {
      return c < 2 ? rng.Uniform() < 0.5 : on != (rng.Uniform() < 0.03);
    };
  });
  data.cells.missing = BitMatrix(400, 32);
  for (size_t r = 0; r < 400; r += 2) {
    for (size_t c = 2; c < 32; ++c) {
      data.cells.values.Set(r, c, false);
      data.cells.missing.Set(r, c, true);
    }
  }
  const FitResult fit = Fit(Kernels::Best(), data, {.select = "full"});
  EXPECT_TRUE(fit.converged);
  EXPECT_NEAR(Drawn(fit.model.machine, 10000).ColumnMeans()[9],
              2 * data.cells.values.ColumnMeans()[9], 0.05);
}

TEST(FitCheckTest, TwoColumnsThatAreOneInTheSameSingleRowGetNoEdge) {
  for (const size_t rows : {60, 400'000}) {
    DataTable data = Made(rows, 3, [](Rng& rng) {
      return [&rng](size_t c) { return c == 2 && rng.Uniform() < 0.5; };
    });
    for (const size_t c : {0, 1}) data.cells.values.Set(7, c, true);
    for (const char* select : {"l1-ebic", ""}) {
      const Learned fit = FitMachine(Kernels::Best(), data.cells, {.select = select}, Rng(0));
      EXPECT_THAT(fit.machine.edges(), testing::IsEmpty()) << rows;
    }
  }
}

TEST(FitCheckTest, ColumnsAreCalledEqualOnlyIfTheyShareEnoughRows) {
  for (const size_t sparse : {0, 1}) {
    for (const size_t shared : {4, 30}) {
      DataTable data{{{"a"}, {"b"}}, {BitMatrix(58, 2), BitMatrix(58, 2)}};
      for (size_t r = 0; r < 58; ++r) {
        data.cells.missing.Set(r, sparse, r >= shared);
        for (const size_t c : {0, 1})
          data.cells.values.Set(r, c, r % 2 == 0 && !data.cells.IsMissing(r, c));
      }
      EXPECT_THAT(Fit(Kernels::Best(), data, {.select = "none"}).diagnostics,
                  testing::Contains(Says("in every row that has both")).Times(shared == 4 ? 0 : 1));
    }
  }
}

TEST(FitCheckTest, APairNeverSeenTogetherIsNamed) {
  DataTable data = OfKind("Copies");
  data.cells.missing = BitMatrix(600, 28);
  for (size_t r = 0; r < 600; ++r) {
    data.cells.values.Set(r, 10 + r % 2, false);
    data.cells.missing.Set(r, 10 + r % 2, true);
  }
  EXPECT_THAT(Fit(Kernels::Best(), data, {}).diagnostics, testing::Contains(Says("'x10 and x11'")));
}

}  // namespace
}  // namespace boltzlab
