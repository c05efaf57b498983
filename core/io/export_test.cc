#include "core/io/export.h"

#include "core/base/testing.h"
#include "core/io/graph_file.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

TEST(ExportTest, AMissingCellIsWrittenAsNa) {
  const std::vector<Variable> variables = {{"a"}, {"b"}, {"c"}};
  Observations row{BitMatrix(1, 3), BitMatrix(1, 3)};
  row.values.Set(0, 0, true);
  row.missing.Set(0, 1, true);
  EXPECT_EQ(CsvRows(variables, row, false), "1,NA,0\n");
}

TEST(ExportTest, SpinsHaveTheSameDistribution) {
  const BoltzmannMachine machine = Randomized({4, 0, AllEdges(4)}, 1, Rng(0));
  const BoltzmannMachine spins = InSpinCoding(machine);
  const auto exponent = [&](size_t state) {
    const auto spin = [&](size_t i) { return (state >> i & 1) != 0 ? 1 : -1; };
    double sum = 0;
    for (size_t a = 0; a < 4; ++a) {
      sum += spins.biases()[a] * spin(a);
      for (size_t b = 0; b < a; ++b) sum += spins.Weight(a, b) * spin(a) * spin(b);
    }
    return sum;
  };
  const std::vector<double> p = BruteForce(machine).p;
  for (size_t state = 1; state < 16; ++state) {
    EXPECT_NEAR(exponent(state) - exponent(0), std::log(p[state] / p[0]), 1e-12);
  }
}

TEST(ExportTest, NamesStayText) {
  NamedModel model{{{"=1+1"}, {"<a>,\"b\""}}, {2, 0, AllEdges(2)}, {{{0, 1}, {1, 3, 0.5}}}};
  model.machine.weights()[0] = 2;
  EXPECT_EQ(EdgesAsCsv(model), "a,b,weight,low,high,kept\n'=1+1,\"<a>,\"\"b\"\"\",2,1,3,0.5\n");
  EXPECT_THAT(SpinsAsCsv(model), testing::HasSubstr("field,'=1+1,,0.5\n"));
  EXPECT_THAT(ToGraphMl(model), testing::HasSubstr(">&lt;a&gt;,&quot;b&quot;<"));
}

TEST(ExportTest, TheLabelOfOneIsShownUnlessItIsAPlainYes) {
  for (const Coding& plain :
       {Coding(), {"-1", "1"}, {"No", "Yes"}, {"F", "T"}, {"", "x"}, Coding{.threshold = 3}}) {
    EXPECT_EQ(ShownName({"v", plain}), "v");
  }
  for (const Coding& other : {Coding{"F", "M"}, {"1", "2"}, {"Yes", "No"}, {"C", "T"}}) {
    EXPECT_EQ(ShownName({"v", other}), "v = " + other.one);
  }
}

TEST(ExportTest, TablesGetTheLabelsOfOneInColumnsAtTheEnd) {
  NamedModel model{{{"sad"}, {"pet", Coding{"cat", "=dog, <big>"}}}, {2, 0, AllEdges(2)}};
  model.machine.weights()[0] = 2;
  const std::string csv = "a,b,weight,a_one,b_one\nsad,pet,2,,\"'=dog, <big>\"\n";
  EXPECT_EQ(EdgesAsCsv(model), csv);
  ResultTable table = EmptyTable({"a", "b"}, {"weight"});
  AddRow(table, {"sad", "pet"}, {2});
  EXPECT_EQ(ToCsv(WithLabelsOfOne(table, model.variables)), csv);
  EXPECT_THAT(SpinsAsCsv(model), testing::HasSubstr("value,a_one,b_one\nfield,sad,,0.5,,\n"));
  EXPECT_THAT(ToGraphMl(model), testing::HasSubstr("\"one\">=dog, &lt;big&gt;<"));
  Diagnostics unheard;
  EXPECT_EQ(ReadGraph(Input::FromBytes("f", csv), model.variables, unheard), AllEdges(2));
}

}  // namespace
}  // namespace boltzlab
