#include "experiments/studies/sweep/held_out.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"

namespace boltzlab::sweep {
namespace {

TEST(HeldOutScore, IsWhatTheConditionalsGiveByHand) {
  const StateTable log_p = Logarithms({0.1, 0.2, 0.3, 0.4});
  const std::vector<uint32_t> state = {1};  // Its cells have conditionals 2/3 and 1/3.
  EXPECT_NEAR(HeldOutScore("likelihood", log_p, state), std::log(0.2), 1e-12);
  EXPECT_NEAR(HeldOutScore("pseudo-likelihood", log_p, state), std::log(2.0 / 9), 1e-12);
  EXPECT_NEAR(HeldOutScore("reconstruction", log_p, state), -5.0 / 9, 1e-12);
}

}  // namespace
}  // namespace boltzlab::sweep
