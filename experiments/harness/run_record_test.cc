#include "experiments/harness/run_record.h"

#include "core/base/file.h"
#include "core/base/testing.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RunRecord ExampleRecord() {
  return {.profile = "smoke",
          .seed = UINT64_MAX,
          .experiments = {"a"},
          .settings = {{"a.epsilon", "1e-05"},
                       {"a.grid", "[1e-08,0.0001,100000]"},
                       {"a.smoothing", "floor"},
                       {"b.rate", "0.3"}},
          .data = {{"corpus", {"20news", "0123456789abcdef", 3, 4}}},
          .build = ThisBuild(),
          .shard_index = 1,
          .shard_count = 3,
          .failures = {{"a/r0", "a \"cause\"\non two lines"}},
          .timing = {.wall_s = 0.1, .critical_path = {{"a", 0.25}}, .predicted = {{2, 1.9}}}};
}

std::string ErrorOfReading(const std::string& json) {
  const ScratchFolder folder;
  WriteFile(folder / "run.json", json);
  return ErrorOf([&] { ReadRunRecord(folder.path()); });
}

TEST(RunRecord, RoundTrips) {
  const ScratchFolder folder;
  WriteFile(folder / "run.json", ToJson(ExampleRecord()));
  const RunRecord read = ReadRunRecord(folder.path());
  EXPECT_EQ(ToJson(read), ToJson(ExampleRecord()));
  EXPECT_EQ(read.seed, UINT64_MAX);
  EXPECT_EQ(read.settings, ExampleRecord().settings);
  EXPECT_EQ(read.data, ExampleRecord().data);
  EXPECT_EQ(read.shard_count, 3);
  EXPECT_EQ(read.timing.critical_path.at(0).seconds, 0.25);
  EXPECT_THAT(ToJson(read), HasSubstr(R"("b.rate": 0.3)"));
}

TEST(RunRecord, RefusesWhatItCannotRead) {
  const std::string json = ToJson(ExampleRecord());
  EXPECT_THAT(ErrorOfReading(ReplaceAll(json, R"("version": 1)", R"("version": 2)")),
              HasSubstr("format version 2"));
  EXPECT_THAT(ErrorOfReading(json.substr(0, json.size() / 2)), HasSubstr("run.json is damaged"));
  EXPECT_THAT(ErrorOfReading(ReplaceAll(json, "\"seed\"", "\"sown\"")), HasSubstr("seed"));
  EXPECT_THAT(ErrorOfReading(R"({"format": "other"})"), HasSubstr("is not boltzlab's"));
  EXPECT_THAT(ErrorOf([] { ReadRunRecord(ScratchFolder().path()); }), HasSubstr("no run.json"));
}

TEST(InputDifferences, NameTheSettingsAndDataThatMatter) {
  RunRecord other = ExampleRecord();
  other.seed = 1;
  other.settings["b.rate"] = "0.5";  // Of a study that did not run.
  EXPECT_THAT(InputDifferences(other, ExampleRecord()), ElementsAre());
  other.settings["a.smoothing"] = "half";
  other.settings.erase("a.epsilon");
  other.data["corpus"] = {"synthetic", "fedcba9876543210", 3, 4};
  EXPECT_THAT(InputDifferences(other, ExampleRecord()),
              ElementsAre("a.epsilon is not set, not 1e-05", "a.smoothing is half, not floor",
                          HasSubstr("is synthetic")));
}

}  // namespace
}  // namespace boltzlab
