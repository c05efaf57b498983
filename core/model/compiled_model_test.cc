#include "core/model/compiled_model.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

// A binary variable, a rating of three levels and one of three labels, with a hidden unit.
BoltzmannMachine MixedMachine() {
  VariableSchema schema(1);
  schema.Add(VariableKind::kOrdinal, 3);
  schema.Add(VariableKind::kCategorical, 3);
  std::vector<Edge> edges = AllEdges(7);
  std::erase_if(edges, [](Edge e) { return e == Edge{1, 2} || (e.a >= 3 && e.b < 6); });
  return Randomized({schema, 1, edges}, 0.7, Rng(1));
}

TEST(VariableSchema, GivesEachVariableItsBitsAndHiddenUnitsFollow) {
  const VariableSchema schema = MixedMachine().schema();
  EXPECT_EQ(schema.variables(), 3);
  EXPECT_EQ(schema.bits(), 6);
  EXPECT_EQ(schema[0], VariableBits{0});
  EXPECT_EQ(schema[1], (VariableBits{1, 2}));
  EXPECT_EQ(schema[2], (VariableBits{3, 3, VariableKind::kCategorical}));
  EXPECT_EQ(schema[3], VariableBits{6});
  VariableSchema two_levels(1);
  two_levels.Add(VariableKind::kOrdinal, 2);
  EXPECT_EQ(two_levels, VariableSchema(2));
}

TEST(ChainState, VisitsTheLevelsOfMixedVariablesAsEnumerationSays) {
  const BoltzmannMachine machine = MixedMachine();
  const std::vector<double> of_bits = BruteForce(machine).p;
  std::vector<double> expected;
  double total = 0;
  for (const size_t label : {1, 2, 4}) {
    for (const size_t rank : {0, 1, 3}) {
      for (const size_t bit : {0, 1})
        total += expected.emplace_back(of_bits[bit + 2 * rank + 8 * label]);
    }
  }
  for (double& p : expected) p /= total;

  constexpr size_t kSweeps = 40000;
  const CompiledModel model(machine);
  ChainState state(model, {});
  std::vector<double> found(expected.size());
  Rng rng(2);
  for (size_t sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t variable = 0; variable < 4; ++variable) state.Redraw(variable, rng);
    found[state.LevelOf(0) + 2 * state.LevelOf(1) + 6 * state.LevelOf(2)] += 1.0 / kSweeps;
  }
  EXPECT_THAT(found, AllNear(expected, 0.01));
}

TEST(CompiledModel, WeighsRowsAsEnumerationDoesWithOtherBiasesToo) {
  for (BoltzmannMachine machine : MachinesOfEveryKind(1, Rng(3))) {
    if (machine.HasHiddenEdges()) continue;
    const CompiledModel before(machine);
    machine.biases()[1] += 2;
    const BruteForce truth(machine);
    const BitMatrix row = BitMatrix::FromStates(std::vector<uint32_t>{0b1011}, 4);
    EXPECT_NEAR(before.WithBiases(machine.biases()).LogWeights(Kernels::Best(), row.view())[0],
                std::log(truth.p[0b1011]) + truth.log_z, 1e-5);
  }
}

TEST(BoltzmannMachine, LetsADeepMachineJoinItsVisibleUnitsButNoOthersOfALayer) {
  EXPECT_TRUE(BoltzmannMachine::Deep(2, {2, 1}, std::vector<Edge>{{0, 1}}).HasVisibleEdges());
  EXPECT_THAT(ErrorOf([] { BoltzmannMachine::Deep(2, {2, 1}, std::vector<Edge>{{2, 3}}); }),
              testing::HasSubstr("(2, 3)"));
}

}  // namespace
}  // namespace boltzlab
