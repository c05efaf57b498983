#include "experiments/studies/robustness/robustness.h"

#include <map>
#include <set>

#include "core/base/testing.h"
#include "experiments/studies/robustness/fraction.h"

namespace boltzlab::robustness {
namespace {

TEST(BalancedFraction, HasEachLevelEquallyOftenAndOnlyGrows) {
  const std::vector<size_t> levels = {4, 2, 3, 3, 3, 5};
  const auto most = BalancedFraction(levels, 60);
  for (const size_t count : {1, 7, 20, 60}) {
    const auto points = BalancedFraction(levels, count);
    EXPECT_TRUE(std::equal(points.begin(), points.end(), most.begin()));
    EXPECT_EQ(std::set(points.begin(), points.end()).size(), count);
    for (size_t f = 0; f < levels.size(); ++f) {
      std::vector<size_t> times(levels[f]);
      for (const auto& point : points) ++times.at(point[f]);
      EXPECT_LE(std::ranges::max(times) - std::ranges::min(times), 1) << f;
    }
  }
  EXPECT_EQ(BalancedFraction({2, 3}, 100).size(), 6);
}

TEST(ListedVariants, TryEveryLearnerWithMostNumbersOfHiddenUnits) {
  std::vector<Setting> declared = MakeStudy().settings;
  const std::vector<std::string> studies = {"vrbm"};
  std::set<std::string> pairs;
  for (const Variant& variant : ListedVariants(Settings(declared, Profile::kPaper), studies)) {
    pairs.insert(variant.settings.at("vrbm.learner") + variant.settings.at("vrbm.cd_k") + " " +
                 variant.settings.at("vrbm.hidden"));
  }
  EXPECT_GE(pairs.size(), 18);
}

}  // namespace
}  // namespace boltzlab::robustness
