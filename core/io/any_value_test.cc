#include "core/io/any_value.h"

#include <cmath>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(AnyValueTest, JsonKeepsTheOrderAndWritesATableByRows) {
  ResultTable table = EmptyTable({"name"}, {"sum", "share"});
  AddRow(table, {"say \"a\"\n"}, {3, 0.1});
  AddRow(table, {"b"}, {0, NAN});
  const AnyRecord record = {
      {"unit", "nats"}, {"exact", true}, {"rows", table}, {"none", AnyList()}};
  EXPECT_EQ(ToJsonLine(record),
            R"({"unit":"nats","exact":true,"rows":[{"name":"say \"a\"\n","sum":3,"share":0.1},)"
            R"({"name":"b","sum":0,"share":null}],"none":[]})"
            "\n");
}

}  // namespace
}  // namespace boltzlab
