#include "cli/progress.h"

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(ProgressView, ATerminalGetsABarThatIsErasedAtTheEnd) {
  ProgressView view(true);
  EXPECT_EQ(view.Update({5, 40, 0.25, 10}),
            "\r\x1b[K[######                  ]  25%, 5 of 40 tasks, about 30.0 s left");
  EXPECT_EQ(view.Update({6, 40, 0.26, 10.01}), "");
  EXPECT_EQ(view.Update({40, 40, 1, 40}), "\r\x1b[K");
}

TEST(ProgressView, ALogGetsAPlainLineNowAndThen) {
  ProgressView view(false);
  EXPECT_EQ(view.Update({1, 40, 0.1, 1}), "");
  EXPECT_EQ(view.Update({20, 40, 0.5, 10}), "boltzlab:  50%, 20 of 40 tasks, about 10.0 s left\n");
  EXPECT_EQ(view.Update({21, 40, 0.6, 12}), "");
}

TEST(ProgressView, AJobIsShownOnlyIfItLasts) {
  ProgressView view(true);
  EXPECT_EQ(view.UpdateStage({"reading", 0.5, 0.4}), "");
  EXPECT_EQ(view.UpdateStage({"reading", 1, 0.8}), "");
  EXPECT_THAT(view.UpdateStage({"learning", 0.2, 0.3, 8}),
              testing::EndsWith("20%, learning, about 8.0 s left"));
  EXPECT_EQ(view.UpdateStage({"learning", 1, 9}), "\r\x1b[K");
}

}  // namespace
}  // namespace boltzlab
