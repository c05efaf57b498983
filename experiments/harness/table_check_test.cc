#include "core/base/testing.h"
#include "experiments/harness/regression.h"

namespace boltzlab {
namespace {

TEST(DescribeChecks, ShowsTheWorstOfEveryColumnAndNeverCallsAWeakTableOk) {
  TableCheck bad{"bad", 9, std::vector<Failure>(7, {"large", "kl", 9})};
  bad.failures.insert(bad.failures.begin(), {"small", "edges", 2});
  bad.SortWorstFirst();
  EXPECT_EQ(DescribeChecks(
                {bad, {.table = "blind", .power = "no value could have failed", .weak = true}}),
            R"(FAIL bad: 9 comparisons
     bad, large
     bad, large
     bad, large
     bad, large
     bad, large
     bad, small
     and 2 more, none worse in its column
     failures by column: kl 7, edges 1
weak blind: 0 comparisons; no value could have failed
tables: 0 passed, 1 failed, 1 too weak to tell
)");
}

TEST(ToJunit, CountsFailedAndWeakTablesAndEscapesTheirMessages) {
  EXPECT_EQ(ToJunit({{"good", 1, {}, {"a & b"}},
                     {"bad", 1, {{"\"x\" < 1"}, {"second"}}},
                     {.table = "blind", .weak = true}}),
            R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="boltzlab check" tests="3" failures="1" skipped="1">
  <testcase classname="boltzlab.check" name="good">
    <system-out>note: a &amp; b</system-out>
  </testcase>
  <testcase classname="boltzlab.check" name="bad">
    <failure message="&quot;x&quot; &lt; 1">&quot;x&quot; &lt; 1
second</failure>
  </testcase>
  <testcase classname="boltzlab.check" name="blind">
    <skipped message="too weak to tell"/>
  </testcase>
</testsuite>
)");
}

}  // namespace
}  // namespace boltzlab
