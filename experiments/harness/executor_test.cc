#include "experiments/harness/executor.h"

#include <algorithm>
#include <stdexcept>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "experiments/harness/plan.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

double Draw(TaskContext context, const bool& fails) {
  if (fails) throw std::runtime_error("no luck");
  std::vector<double> parts(4);
  context.kernels.ForEach(4, [&](size_t i) { parts[i] = context.rng.Fork(i).Uniform(); });
  return parts[0] + parts[3];
}

Table Tabulate(TaskContext context, const size_t& replicate, const double& a, const double& b) {
  Table table({"replicate", "value"});
  table.Add({replicate, a + b + context.rng.Uniform()});
  return table;
}

struct Shape {
  std::vector<std::string> experiments = {"a", "b"};
  size_t replicates = 5;
  uint64_t seed = 0;
  std::string failing;
};

// Two tasks a replicate and one an experiment: 22 by default.
Graph MakeGraph(const Shape& shape = {}) {
  Plan plan(shape.seed, "code");
  for (const std::string& experiment : shape.experiments) {
    std::vector<Task<Table>> parts;
    for (size_t r = 0; r < shape.replicates; ++r) {
      const std::string unit = experiment + "/r" + std::to_string(r);
      const Task<double> draw = plan.Add({unit + "/draw", unit}, Draw, unit == shape.failing);
      parts.push_back(plan.Add({unit + "/row", unit}, Tabulate, r, draw, draw));
    }
    plan.Output(experiment, experiment, parts);
  }
  return plan.graph();
}

class ExecutorTest : public testing::TestWithParam<Scheduler> {
 protected:
  ExecutorTest() { MakeFolder(store.folder()); }

  Execution Run(const Graph& graph, ExecuteOptions options = {.threads = 2}) const {
    options.scheduler = GetParam();
    return Execute(graph, store, options);
  }

  // On one thread of the flow graph, with a store of its own.
  static Tables Clean(const Graph& graph) {
    const ScratchFolder other;
    MakeFolder(Store(other.path()).folder());
    return Execute(graph, Store(other.path()), {}).tables;
  }

  ScratchFolder folder;
  Store store{folder.path()};
};

INSTANTIATE_TEST_SUITE_P(Schedulers, ExecutorTest,
                         testing::Values(Scheduler::kTbb, Scheduler::kOpenMp));

TEST_P(ExecutorTest, TablesDependOnTheSeedAndTheNamesAlone) {
  const Graph graph = MakeGraph();
  const Tables expected = Clean(graph);
  const Rng draw = Rng(0).Fork("b/r3/draw");
  EXPECT_DOUBLE_EQ(
      expected.at("b").Number(3, "value"),
      2 * (draw.Fork(0).Uniform() + draw.Fork(3).Uniform()) + Rng(0).Fork("b/r3/row").Uniform());
  for (const size_t threads : {1, 2, 5}) {
    const Execution execution = Run(graph, {.threads = threads, .fresh = true});
    EXPECT_EQ(execution.Count(TaskState::kComputed), 22);
    EXPECT_TRUE(execution.tables == expected);
  }
  EXPECT_TRUE(Clean(MakeGraph({.experiments = {"b"}})).at("b") == expected.at("b"));
  EXPECT_FALSE(Run(MakeGraph({.seed = 1})).tables == expected);
}

TEST_P(ExecutorTest, ARerunComputesOnlyWhatIsNew) {
  EXPECT_EQ(Survey(MakeGraph(), store, {}).Count(TaskState::kPending), 22);
  EXPECT_TRUE(std::filesystem::is_empty(store.folder()));
  const Tables first = Run(MakeGraph()).tables;
  const Execution reordered = Run(MakeGraph({.experiments = {"b", "a"}}));
  EXPECT_EQ(reordered.Count(TaskState::kCached), 22);
  EXPECT_TRUE(reordered.tables == first);

  const Graph larger = MakeGraph({.replicates = 6});
  const Execution extended = Run(larger);
  EXPECT_EQ(extended.Count(TaskState::kComputed), 6);
  EXPECT_TRUE(extended.tables == Clean(larger));
}

TEST_P(ExecutorTest, ATaskThatThrowsIsRecordedAndTheOthersAreKept) {
  const Graph graph = MakeGraph({.failing = "a/r2"});
  const Execution execution = Run(graph);
  const auto failed =
      std::ranges::find(execution.outcomes, TaskState::kFailed, &TaskOutcome::state);
  ASSERT_NE(failed, execution.outcomes.end());
  EXPECT_EQ(graph.nodes[failed - execution.outcomes.begin()].name, "a/r2/draw");
  EXPECT_EQ(failed->error, "no luck");
  EXPECT_EQ(execution.Count(TaskState::kSkipped), 2);
  EXPECT_FALSE(execution.tables.contains("a"));
  EXPECT_TRUE(execution.tables.contains("b"));
  EXPECT_EQ(Run(graph).Count(TaskState::kFailed), 1);
  EXPECT_EQ(Run(MakeGraph()).Count(TaskState::kComputed), 3);
}

TEST_P(ExecutorTest, DamagedResultsAreComputedAgain) {
  const Graph graph = MakeGraph();
  const Tables expected = Run(graph).tables;
  const auto file = [&](size_t node) { return store.folder() / graph.nodes[node].key; };
  Rng rng(0);
  for (int trial = 0; trial < 10; ++trial) {
    const std::vector<size_t> nodes = Permutation(graph.nodes.size(), rng);
    std::filesystem::resize_file(file(nodes[0]), rng.Below(file_size(file(nodes[0]))));
    std::string bytes = ReadFile(file(nodes[1]));
    bytes[rng.Below(bytes.size())] ^= 1;
    WriteFile(file(nodes[1]), bytes);
    std::filesystem::rename(file(nodes[2]), file(nodes[3]));
    const Execution execution = Run(graph);
    EXPECT_EQ(execution.Count(TaskState::kComputed), 4);
    EXPECT_TRUE(execution.tables == expected);
  }
}

TEST_P(ExecutorTest, AStoreThatCannotBeWrittenStopsTheRunAndKeepsWhatItHad) {
  const Graph graph = MakeGraph();
  const auto after_three = [&](const Progress& progress) {
    if (progress.done == 3) std::filesystem::rename(store.folder(), folder / "away");
  };
  EXPECT_THAT(ErrorOf([&] { Run(graph, {.on_progress = after_three}); }),
              HasSubstr("cannot write"));
  std::filesystem::rename(folder / "away", store.folder());
  const Execution resumed = Run(graph);
  EXPECT_EQ(resumed.Count(TaskState::kCached), 3);
  EXPECT_TRUE(resumed.tables == Clean(graph));
}

TEST_P(ExecutorTest, ShardsLeaveOnlyTheReductions) {
  const Graph graph = MakeGraph();
  for (size_t shard = 0; shard < 3; ++shard) {
    const Execution part = Run(graph, {.threads = 2, .selected = ShardOf(graph, shard, 3)});
    EXPECT_EQ(part.Count(TaskState::kCached), 0);
    EXPECT_TRUE(part.tables.empty());
  }
  const Execution merged = Run(graph);
  EXPECT_EQ(merged.Count(TaskState::kComputed), 2);
  EXPECT_TRUE(merged.tables == Clean(graph));
}

TEST_P(ExecutorTest, TheCostliestTaskStartsFirstAndProgressFollowsCost) {
  Plan plan(0, "");
  plan.Add({.name = "short", .cost = 1}, Draw, false);
  plan.Add({.name = "long", .cost = 5}, Draw, false);
  plan.Add({.name = "middle", .cost = 2}, Draw, false);
  std::vector<double> shares;
  Run(plan.graph(), {.on_progress = [&](const Progress& now) { shares.push_back(now.share); }});
  EXPECT_THAT(shares, testing::ElementsAre(0.625, 0.875, 1));
}

}  // namespace
}  // namespace boltzlab
