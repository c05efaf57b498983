#include "core/analyze/assess.h"

#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(HeldOutLikelihoodTest, IsNearMinusTheEntropyOfTheSource) {
  const HeldOut held_out =
      HeldOutLikelihood(Kernels::Best(), {ChainRows(4001, 5, 2, Rng(10))}, {}, Rng(0));
  const double stay = Sigmoid(1);
  const double step = stay * std::log(stay) + (1 - stay) * std::log(1 - stay);
  EXPECT_EQ(held_out.rows, 4001);
  EXPECT_NEAR(held_out.model.mean, std::log(0.5) + 4 * step, 3 * held_out.model.rows_se);
  EXPECT_NEAR(held_out.independent.mean, 5 * std::log(0.5), 0.005);
}

}  // namespace
}  // namespace boltzlab
