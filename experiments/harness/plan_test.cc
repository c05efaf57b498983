#include "experiments/harness/plan.h"

#include "core/base/testing.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

int Plus(TaskContext /*context*/, const int& amount, const int& input) { return input + amount; }

struct Ingredients {
  uint64_t seed = 0;
  std::string environment = "code";
  std::string digest = "data";
  TaskInfo first = {"e/first"};
  int amount = 1;
  bool bystander = false;
};

// Of a task two steps from the data.
std::string LastKey(const Ingredients& made_of) {
  Plan plan(made_of.seed, made_of.environment);
  const Task<int> data = plan.Constant("data", made_of.digest, 0);
  if (made_of.bystander) plan.Add({"other/task"}, Plus, 5, data);
  plan.Add({"e/second"}, Plus, 0, plan.Add(made_of.first, Plus, made_of.amount, data));
  return plan.graph().nodes.back().key;
}

TEST(Plan, AKeyChangesWithAllThatTheResultDependsOn) {
  const std::set<std::string> keys = {LastKey({}),
                                      LastKey({.seed = 1}),
                                      LastKey({.environment = "other"}),
                                      LastKey({.digest = "other"}),
                                      LastKey({.first = {"e/other"}}),
                                      LastKey({.amount = 2})};
  EXPECT_EQ(keys.size(), 6);
}

TEST(Plan, AKeyIgnoresCostsUnitsAndOtherTasks) {
  EXPECT_EQ(LastKey({.first = {"e/first", "unit", 99}}), LastKey({}));
  EXPECT_EQ(LastKey({.bystander = true}), LastKey({}));
}

std::string Listed(TaskContext /*context*/, const std::string& head, const std::vector<int>& many,
                   const std::string& tail) {
  std::string text = head;
  for (const int value : many) text += std::to_string(value);
  return text + tail;
}

TEST(Plan, InputsArriveInOrderAndTheirOrderIsInTheKey) {
  std::set<std::string> keys;
  for (const bool swapped : {false, true}) {
    Plan plan(0, "");
    std::vector<Task<int>> many = {plan.Constant("one", "1", 1), plan.Constant("two", "2", 2)};
    if (swapped) std::swap(many[0], many[1]);
    plan.Add({"list"}, Listed, "<", many, plan.Constant("tail", "", std::string(">")));
    const Node& node = plan.graph().nodes.back();
    std::vector<const std::string*> inputs;
    for (const size_t input : node.inputs) inputs.push_back(&plan.graph().nodes[input].constant);
    EXPECT_EQ(Decode<std::string>(node.run({Kernels::Best(), Rng(0)}, inputs)),
              swapped ? "<21>" : "<12>");
    keys.insert(node.key);
  }
  EXPECT_EQ(keys.size(), 2);
}

TEST(Plan, RefusesARepeatedNameAndAnInputFromAnotherUnit) {
  Plan plan(0, "");
  const Task<int> first = plan.Add({"first", "r0"}, Plus, 1, plan.Constant("data", "", 0));
  EXPECT_THAT(ErrorOf([&] { plan.Add({"first"}, Plus, 2, first); }),
              HasSubstr("two tasks named first"));
  EXPECT_THAT(ErrorOf([&] { plan.Add({"second", "r1"}, Plus, 1, first); }),
              HasSubstr("outside its unit"));
}

TEST(Sha256, MatchesTheStandardsExample) {
  EXPECT_EQ(Sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

Table OneRow(TaskContext context, const int& value) {
  Table table({"value", "draw"});
  table.Add({value, context.rng.Uniform()});
  return table;
}

TEST(Plan, AVariantSharesUnchangedTasksAndTheRandomNumbersOfChangedOnes) {
  Plan plan(1, "test");
  const auto add = [&](int value) {
    plan.Output("s", "t", {plan.Add({"s/fixed"}, OneRow, 0), plan.Add({"s/open"}, OneRow, value)});
  };
  add(1);
  const size_t alone = plan.graph().nodes.size();
  plan.AddVariant("two", [&] { add(2); });
  plan.OutputVariants();
  const std::vector<Node>& nodes = plan.graph().nodes;
  ASSERT_EQ(nodes.size(), alone + 3);
  EXPECT_EQ(nodes[alone].name, "robustness/two/s/open");
  EXPECT_EQ(nodes[alone].stream, "s/open");
  EXPECT_EQ(nodes.back().table, "robustness_t");

  Plan plain(1, "test");
  plain.Add({"s/open"}, OneRow, 2);
  EXPECT_EQ(nodes[alone].key, plain.graph().nodes[0].key);
}

}  // namespace
}  // namespace boltzlab
