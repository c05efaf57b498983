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

TEST(ContextTest, TheTimeLeftIsThatOfTheWholeJob) {
  // Three files, each of which takes 10 s to read and then 30 s to work on.
  double now = 0;
  size_t estimates = 0;
  const auto check = [&](const StageProgress& progress) {
    if (progress.share == 0) return;
    EXPECT_NEAR(progress.left_s, 120 - now, 0.2) << now;
    ++estimates;
  };
  Context::Run({.on_progress = check, .clock = [&] { return now; }}, [&](const Context& context) {
    const auto work = [&](size_t seconds) {
      Stage stage(context, "working", static_cast<double>(seconds));
      const WorkAhead ignored(context, 100);
      for (size_t s = 0; s < seconds; ++s, stage.Advance()) ++now;
    };
    for (const double files_ahead : {2, 1, 0}) {
      const WorkAhead other_files(context, files_ahead);
      {
        const WorkAhead after_reading(context, 3);
        work(10);
      }
      work(30);
    }
  });
  EXPECT_EQ(estimates, 126);
}

TEST(ContextTest, WorkThatOutlastsItsForecastStillHasTimeLeft) {
  double now = 0;
  const auto check = [&](const StageProgress& progress) {
    if (now == 11 && progress.share < 1) {
      EXPECT_NEAR(progress.left_s, 3.3, 1e-9);
    }
  };
  Context::Run({.on_progress = check, .clock = [&] { return now; }}, [&](const Context& context) {
    for (Stage stage(context, "working", 10); now < 11; stage.Advance()) ++now;
  });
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
