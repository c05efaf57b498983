#include "boltzlab/boltzlab.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <stdexcept>

namespace boltzlab {
namespace {

std::string ScratchPath(const std::string& name) {
  return testing::TempDir() + "boltzlab-api-" + std::to_string(getpid()) + name;
}

// With both variables and their edge the fit is the table itself: 00 twice, and the others once.
Model FitOfFiveRows() {
  const Data data({"a", "b"}, {false, false, false, false, false, true, true, false, true, true});
  return Model::Fit(data, {.select = "full", .l2 = 0});
}

TEST(ApiTest, AFitIsStoppedContinuedAndWatched) {
  const Data data = FitOfFiveRows().Sample(200);
  const Model stopped = Model::Fit(data, {.hidden = 2, .epochs = 1'000'000, .max_seconds = 0.05});
  EXPECT_EQ(stopped.diagnostics().at(0).code, "stopped-early");
  const Model model = stopped.Continue(data, {.curve = true});
  EXPECT_TRUE(model.converged());
  EXPECT_NEAR(model.curve().numbers("training").back(), model.Evaluate(data).log_likelihood, 1e-9);
  EXPECT_NE(model.Continue(data, {.partial = true}).biases(), model.biases());
  EXPECT_THAT(model.ImagesSvg("filters", 2, 1, {}), testing::HasSubstr("2 hidden units"));
}

TEST(ApiTest, FitsScoresAndSamples) {
  const Model model = FitOfFiveRows();
  EXPECT_NEAR(model.bias(0), std::log(0.5), 1e-9);
  EXPECT_NEAR(model.weight(1, 0), std::log(2), 1e-9);
  EXPECT_NEAR(model.Evaluate(Data({"a", "b"}, {false, std::nullopt})).log_likelihood, std::log(0.6),
              1e-9);
  const Data samples = model.Sample(10000, 1);
  double ones = 0;
  for (size_t r = 0; r < samples.rows(); ++r) ones += samples.at(r, 1) == true ? 1 : 0;
  EXPECT_NEAR(ones / 10000, 0.4, 0.02);
}

TEST(ApiTest, SavesLoadsAndReadsASecondFileByName) {
  const std::string path = ScratchPath("file");
  FitOfFiveRows().Save(path);
  const Model model = Model::Load(path);
  EXPECT_EQ(model.weight(0, 1), FitOfFiveRows().weight(0, 1));
  std::ofstream(path) << "b;a\nno;yes\nNA;no\n";
  const Data data = model.Read(path);
  EXPECT_EQ(data.at(0, 0), true);
  EXPECT_EQ(data.at(1, 1), std::nullopt);
  EXPECT_THROW(model.Evaluate(Data::Read(path)), std::invalid_argument);
  std::remove(path.c_str());
}

TEST(ApiTest, ReadsColumnsInMemoryWithTheirLabelsAndCounts) {
  const std::int32_t answers[] = {1, 2, 2, 1};
  const double cells[] = {0, 2, 1, 1, NAN, 1, 1, 1};  // A flag and a count, row after row.
  const std::vector<Data::Column> columns = {
      {.name = "smokes", .cells = answers, .labels = {{1, "Yes"}, {2, "No"}}},
      {.name = "flag", .cells = cells, .stride = 2},
      {.name = "count", .cells = cells + 1, .stride = 2}};
  const Data data = Data::FromColumns(columns, 4, {.weights = "count", .weight_kind = "counts"});
  EXPECT_EQ(data.ToCsv(), "smokes,flag\n1,0\n1,0\n0,1\n0,NA\n1,1\n");
  const std::string json = Model::Fit(data).ToJson();
  const Model model = Model::FromJson(json);
  EXPECT_EQ(model.ToJson(), json);
  EXPECT_EQ(model.codings()[0].one, "Yes");
  EXPECT_EQ(model.ReadColumns({columns[1]}, 2, {.may_lack = {"smokes"}}).ToCsv(),
            "smokes,flag\nNA,0\nNA,1\n");
  EXPECT_THROW(Data::FromColumns(columns, 0, {}), std::runtime_error);
  EXPECT_THROW(Data::FromColumns({}, 4, {}), std::runtime_error);
}

TEST(ApiTest, AFrontEndCanWordAnErrorInItsOwnWay) {
  Data::Diagnostic diagnostic;
  try {
    FitOfFiveRows().Resampled("pairs", {});
  } catch (const std::exception& error) {
    diagnostic = Data::Diagnostic::Of(error);
  }
  const auto spell = [](std::string_view option, std::string_view value) {
    return "`" + std::string(option) + " = " + std::string(value) + "`";
  };
  EXPECT_EQ(diagnostic.code, "no-bootstrap");
  EXPECT_THAT(diagnostic.Worded(spell), testing::EndsWith("use `bootstrap = 1000`"));
  EXPECT_EQ(Data::Diagnostic::Of(std::logic_error("why")).Worded(spell), "why");
}

TEST(ApiTest, ArraysGoInAndComeOut) {
  const std::vector<uint8_t> values = {0, 1, 1, 9, 0, 0};
  const std::vector<uint8_t> missing = {0, 0, 0, 1, 0, 0};
  const Data data = Data::FromArray({"a", "b"}, 3, values.data(), missing.data());
  EXPECT_THAT(data.values(), testing::ElementsAre(0, 1, 1, 0, 0, 0));
  EXPECT_EQ(data.missing(), missing);
  EXPECT_EQ(data.ToCsv(), "a,b\n0,1\n1,NA\n0,0\n");
  EXPECT_THROW(Data::FromArray({"a", "b"}, 3, values.data()), std::invalid_argument);
}

TEST(ApiTest, GivesEveryParameterOfAModelFile) {
  const std::string path = ScratchPath("layers");
  std::ofstream(path) << R"({"format": "boltzlab-model", "version": 1, "variables": ["a", "b"],
    "visible_bias": [1, 2], "hidden_bias": [3, 4, 5], "hidden_weights": [[6, 7, 8], [9, 10, 11]],
    "edges": [{"a": "b", "b": "a", "weight": 12, "low": 11, "high": 13, "kept": 0.5}],
    "hidden_edges": [{"a": 2, "b": 1, "weight": 14}]})";
  const Model model = Model::Load(path);
  std::remove(path.c_str());
  using testing::ElementsAre, testing::FieldsAre;
  EXPECT_THAT(model.biases(), ElementsAre(1, 2));
  EXPECT_THAT(model.hidden_biases(), ElementsAre(3, 4, 5));
  EXPECT_THAT(model.hidden_weights(), ElementsAre(6, 7, 8, 9, 10, 11));
  EXPECT_THAT(model.weights(), ElementsAre(0, 12, 12, 0));
  EXPECT_THAT(model.edges(),
              ElementsAre(FieldsAre(0, 1, 12, testing::Optional(FieldsAre(11, 13, 0.5)))));
  EXPECT_THAT(model.hidden_edges(), ElementsAre(FieldsAre(1, 2, 14, testing::Eq(std::nullopt))));
  EXPECT_FALSE(model.converged());
  EXPECT_TRUE(FitOfFiveRows().converged());
}

TEST(ApiTest, ReportsProgressAndStopsWhenAsked) {
  double share = 0;
  Model::Options options{.bootstrap = 100'000};
  options.select = "full";
  options.control.on_progress = [&](const Model::Progress& progress) {
    if (progress.stage == "bootstrap" && progress.share < 1) share = progress.share;
  };
  options.control.should_stop = [&] { return share > 1e-4; };
  EXPECT_THROW(Model::Fit(Data({"a", "b"}, {false, true, true, false}), options),
               std::runtime_error);
  EXPECT_GT(share, 1e-4);
  EXPECT_LT(share, 0.01);
}

TEST(ApiTest, DiagnosticsNameMembersAndNoFlags) {
  const Model model =
      Model::Fit(Data({"a", "b"}, {false, true, true, false}), {.select = "full", .gamma = 1});
  const Data::Diagnostic first = model.diagnostics().at(0);
  EXPECT_EQ(first.code, "unused-option");
  EXPECT_TRUE(first.warning);
  EXPECT_THAT(first.options, testing::ElementsAre("select"));
  EXPECT_EQ(first.text, "gamma has no effect here; use select=l1-ebic, or select=auto");
}

// The score is from a sum over the 64 states in Python.
TEST(ApiTest, AModelOfVersion2KeepsItsMeaning) {
  const Model model = Model::Load(BOLTZLAB_TESTDATA "/deep-v2.json");
  EXPECT_THAT(model.notices(), testing::IsEmpty());
  EXPECT_EQ(model.hidden_edges().size(), 2);
  EXPECT_NEAR(model.Evaluate(Data({"a", "b", "c"}, {true, false, true})).log_likelihood,
              -0.7920272887440886, 1e-12);
}

TEST(ApiTest, RefusesMisuse) {
  EXPECT_THROW(Data({"a", "a"}, {true, true}), std::invalid_argument);
  EXPECT_THROW(Data({"a", "b"}, {true}), std::invalid_argument);
  EXPECT_THROW(FitOfFiveRows().bias(2), std::invalid_argument);
  EXPECT_THROW(Model::Fit(Data({"a"}, {true}), {.select = "best"}), std::runtime_error);
  EXPECT_THROW(Model::Load(ScratchPath("absent")), std::runtime_error);
}

}  // namespace
}  // namespace boltzlab
