#include "core/kernels/context.h"

#include <tbb/task_arena.h>

#include <string>
#include <vector>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(ContextTest, OnlyTheOutermostStageReports) {
  std::vector<std::pair<std::string, double>> seen;
  const auto record = [&](const StageProgress& progress) {
    seen.emplace_back(progress.stage, progress.share);
  };
  Context::Run({.on_progress = record}, [](const Context& context) {
    Stage outer(context, "outer", 4);
    Stage(context.Serial(), "inner", 1).Advance();
    outer.Advance();
  });
  using testing::Pair;
  EXPECT_THAT(seen, testing::ElementsAre(Pair("outer", 0), Pair("outer", 0.25), Pair("outer", 1)));
}

TEST(ContextTest, AStopEndsAParallelLoopEarly) {
  std::atomic<size_t> done = 0;
  const auto work = [&](const Context& context) {
    context.ForEach(1'000'000, [&](size_t /*i*/) { ++done; });
  };
  EXPECT_THROW(Context::Run({.should_stop = [&] { return done > 10; }}, work), Interrupted);
  EXPECT_LT(done, 1'000'000);
}

TEST(ContextTest, LimitsTheThreads) {
  Context::Run({.threads = 1}, [](const Context& /*context*/) {
    EXPECT_EQ(tbb::this_task_arena::max_concurrency(), 1);
  });
}

}  // namespace
}  // namespace boltzlab
