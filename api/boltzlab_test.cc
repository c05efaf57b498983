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

TEST(ApiTest, RefusesMisuse) {
  EXPECT_THROW(Data({"a", "a"}, {true, true}), std::invalid_argument);
  EXPECT_THROW(Data({"a", "b"}, {true}), std::invalid_argument);
  EXPECT_THROW(FitOfFiveRows().bias(2), std::invalid_argument);
  EXPECT_THROW(Model::Fit(Data({"a"}, {true}), {.select = "best"}), std::runtime_error);
  EXPECT_THROW(Model::Load(ScratchPath("absent")), std::runtime_error);
}

}  // namespace
}  // namespace boltzlab
