#include "experiments/studies/selection/methods.h"

#include <algorithm>
#include <numbers>

#include "core/workflow/fit.h"
#include "core/workflow/score.h"
#include "experiments/studies/selection/selection.h"
#include "experiments/studies/selection/truth.h"
#include "experiments/studies/testing.h"

namespace boltzlab::selection {
namespace {

// Too wide for exact likelihood, so that the seed matters.
DataTable TableFromATree() {
  const BoltzmannMachine model = RandomSparseModel("tree", 22, Rng(1));
  DataTable table{.cells = {DrawFromSparseModel(Kernels::Best(), model, 300, Rng(2))}};
  for (char name = 'a'; table.variables.size() < 22; ++name) table.variables.push_back({{name}});
  return table;
}

void ExpectSameModel(const BoltzmannMachine& ours, const BoltzmannMachine& theirs) {
  EXPECT_EQ(ours.edges(), theirs.edges());
  EXPECT_TRUE(std::ranges::equal(ours.parameters(), theirs.parameters()));
}

TEST(SelectionMethods, EachModelAndScoreIsTheWorkflowsForTheSameOptionsAndSeed) {
  const Kernels kernels = Kernels::Best();
  const DataTable table = TableFromATree();
  const uint64_t seed = Rng(3)();
  for (const auto& [key, options] : Methods(Settings(MakeStudy().settings, Profile::kSmoke))) {
    SCOPED_TRACE(key);
    const FittedModel ours = FitRows({kernels, Rng(3)}, options, table.cells.values);
    const FitResult theirs = Fit(kernels, table,
                                 {.select = key == kRefitted.key ? "l1-ebic" : key,
                                  .refit = key == kRefitted.key,
                                  .folds = 2,
                                  .candidates = 3,
                                  .seed = seed});
    ExpectSameModel(ours.machine, theirs.model.machine);
    EXPECT_EQ(ours.converged, theirs.converged);
    EXPECT_EQ(LikelihoodOf(kernels, ours.machine, table.cells.values, Rng(3)).mean,
              ScoreRows(kernels, ours.machine, table.cells, {.seed = seed}).likelihood.mean);
  }
}

TEST(SelectionMethods, TheRefitIsWhatItsKeySaysWhateverTheSettings) {
  Settings settings(MakeStudy().settings, Profile::kSmoke);
  settings.Assign("selection.gamma=10");
  const Method last = Methods(settings).back();
  ASSERT_EQ(last.key, "l1-ebic-refit");
  const DataTable table = TableFromATree();
  ExpectSameModel(
      FitRows({Kernels::Best(), Rng(3)}, last.options, table.cells.values).machine,
      Fit(Kernels::Best(), table, {.select = "l1-ebic", .refit = true, .seed = Rng(3)()})
          .model.machine);
}

TEST(SelectionStudy, TunesAllButTheDefaultOnABenchmarkSet) {
  const ScratchFolder folder;
  MakeFolder(folder / "benchmarks");
  for (const char* part : {"train", "valid", "test"}) {
    std::string rows;
    for (int r = 0; r < 20; ++r) rows += "0,0,1\n1,1,1\n0,0,0\n1,1,0\n";
    WriteFile(folder / "benchmarks" / (std::string("nltcs.") + part + ".data"), rows);
  }
  const Results results = RunStudy(MakeStudy(), Profile::kSmoke,
                                   {"variables=4", "replicates=1", "samples=50", "trials=2",
                                    "terms=4", "benchmark_variables=16", "cd_steps=20"},
                                   folder.path());
  const Table rows = results.tables.at("selection_data").Where({{"data", "nltcs"}});
  const auto of = [&](const MethodStyle& method) { return rows.Where({{"method", method.key}}); };
  // Three fair coins, of which two are the same one.
  EXPECT_NEAR(of(kNone).Number(0, "loglik_test"), -3 * std::numbers::ln2, 1e-6);
  EXPECT_NEAR(of(kFull).Number(0, "loglik_test"), -2 * std::numbers::ln2, 0.1);
  EXPECT_EQ(of(kFull).Text(0, "setting"), "prior_sd=3");
  EXPECT_EQ(of(kRefitted).Text(0, "setting"), "");
  EXPECT_EQ(of(kRbm).Number(0, "edges"), 0);
  EXPECT_EQ(of(kVrbm).Number(0, "edges"), 1);
}

}  // namespace
}  // namespace boltzlab::selection
