#include <cmath>

#include "core/base/random.h"
#include "core/base/testing.h"
#include "core/base/text.h"
#include "experiments/harness/regression.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

TableSchema PairedSchema() {
  return {.name = "t",
          .columns = {"method", "n", "replicate", "kl"},
          .keys = {"method", "n", "replicate"},
          .estimates = {{"kl"}},
          .arms = {{"method"}}};
}

// Targets differ by 1, and the methods' own noise grows from 0.01 to 0.1 with n.
Table PairedDraws(uint64_t seed, size_t replicates, double shift_of_b = 0, double shift = 0) {
  Rng rng(seed);
  Table table(PairedSchema().columns);
  for (size_t r = 0; r < replicates; ++r) {
    const double target = 10 + rng.Normal() + shift;
    for (const std::string method : {"a", "b", "c"}) {
      for (const int n : {1, 2, 5, 10}) {
        table.Add(
            {method, n, r, target + 0.01 * n * rng.Normal() + (method == "b" ? shift_of_b : 0)});
      }
    }
  }
  return table;
}

TEST(FindShifts, PairingShowsAShiftFarBelowTheSpreadOfTheTargets) {
  const Table run = PairedDraws(1, 20, 0.03);
  const TableCheck check = CheckStatistically(PairedSchema(), run, PairedDraws(2, 20), 0.001);
  ASSERT_TRUE(check.failed());
  EXPECT_THAT(check.failures[0].text,
              testing::StartsWith("rows (method=b): the mean of kl against"));
  TableSchema unpaired = PairedSchema();
  unpaired.arms.clear();
  EXPECT_FALSE(CheckStatistically(unpaired, run, PairedDraws(2, 20), 0.001).failed());
}

TEST(FindShifts, CorrelatedRowsAndWeightsFromFewReplicatesKeepTheLevel) {
  int alarms = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    alarms += CheckStatistically(PairedSchema(), PairedDraws(2 * seed, 3),
                                 PairedDraws(2 * seed + 1, 3), 0.1)
                  .failed();
  }
  EXPECT_THAT(alarms, testing::AllOf(testing::Gt(5), testing::Lt(55)));
}

TEST(FindShifts, TheStatedPowerIsTheRealOne) {
  const auto check = [](uint64_t seed, double shift_of_b, double shift) {
    return CheckStatistically(PairedSchema(), PairedDraws(2 * seed, 20, shift_of_b, shift),
                              PairedDraws(2 * seed + 1, 20), 0.001);
  };
  const auto caught_of_20 = [&](double shift_of_b, double shift) {
    int caught = 0;
    for (uint64_t seed = 1; seed <= 20; ++seed) caught += check(seed, shift_of_b, shift).failed();
    return caught;
  };
  const std::string power = check(0, 0, 0).power;
  ASSERT_THAT(power, HasSubstr("in all rows (or for one value of method) of kl "));
  const std::vector<std::string> words = Split(power, ' ');
  const double everywhere = std::stod(words.end()[-2]);
  const double in_one = std::stod(words.back().substr(1));
  EXPECT_GE(caught_of_20(0, 2 * everywhere), 19);
  EXPECT_LE(caught_of_20(0, everywhere / 3), 3);
  EXPECT_GE(caught_of_20(2 * in_one, 0), 19);
  EXPECT_LE(caught_of_20(in_one / 3, 0), 3);
}

TEST(FindShifts, RatiosPoolOverStrataOfEverySize) {
  TableSchema schema{.name = "t",
                     .columns = {"size", "replicate", "kl"},
                     .keys = {"size", "replicate"},
                     .estimates = {{.column = "kl", .relative_above = 1e-3}},
                     .independent = {"size"}};
  const auto draw = [&](uint64_t seed, double factor) {
    Rng rng(seed);
    Table table(schema.columns);
    for (int size = 0; size < 12; ++size) {
      for (const int r : {0, 1}) table.Add({size, r, factor * std::exp(size + 0.2 * rng.Normal())});
    }
    return table;
  };
  EXPECT_FALSE(CheckStatistically(schema, draw(1, 1), draw(2, 1), 0.001).failed());
  const TableCheck doubled = CheckStatistically(schema, draw(1, 2), draw(2, 1), 0.001);
  ASSERT_TRUE(doubled.failed());
  EXPECT_THAT(doubled.failures[0].text, testing::ContainsRegex("^all rows: kl is [12].* times"));
  schema.independent.clear();
  EXPECT_TRUE(CheckStatistically(schema, draw(1, 2), draw(2, 1), 0.001).weak);
}

}  // namespace
}  // namespace boltzlab
