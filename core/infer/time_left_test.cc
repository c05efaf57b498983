// The estimates of the time left, on clocks that count work.
#include <utility>
#include <vector>

#include "core/base/testing.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/rows.h"
#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

// From a fifth of the way to nine tenths, each estimate must be within a factor of two.
void ExpectFairEstimates(const std::function<double()>& clock,
                         const std::function<void(const Context&)>& job) {
  std::vector<std::pair<double, double>> estimates;
  const auto record = [&](const StageProgress& now) {
    estimates.emplace_back(clock(), now.left_s);
  };
  Context::Run({.threads = 1, .on_progress = record, .clock = clock}, job);
  const double end = clock();
  std::erase_if(estimates, [&](auto one) { return one.first < end / 5 || one.first > 0.9 * end; });
  EXPECT_FALSE(estimates.empty());
  for (const auto& [time, left] : estimates) {
    ASSERT_THAT(left / (end - time), testing::AllOf(testing::Gt(0.5), testing::Lt(2)))
        << "at " << time / end;
  }
}

// The clock is the work of the Gibbs kernels.
void ExpectFairEstimatesOfSweeps(const std::function<void(const Context&)>& job) {
  KernelClock meters;
  const auto work = [&] {
    return static_cast<double>(meters[static_cast<size_t>(Kernel::kGibbs)].work);
  };
  ExpectFairEstimates(work, [&](Context context) {
    static_cast<Kernels&>(context) = context.Timed(&meters);
    job(context);
  });
}

TEST(TimeLeft, AllowsForAFewHardRowsAmongEasyOnes) {
  Rng rng(1);
  Observations data{BitMatrix::Random(2000, 30, 0.5, rng), BitMatrix(2000, 30)};
  for (size_t r = 0; r < data.rows(); r += 5) {
    data.missing.Set(r, 29, true);
    data.values.Set(r, 29, false);
  }
  const RowGroups groups(data);
  double now = 0;
  const auto answer = [&](size_t g, const ConditionedModel& /*given*/) {
    now += data.MissingIn(groups[g][0]) > 0 ? 100 : 1;
    return RowVerdict();
  };
  ExpectFairEstimates([&] { return now; },
                      [&](const Context& context) {
                        AnswerRows(context, CompiledModel(Chain(30, 1)), data, groups,
                                   {"rows", {}, {}, answer});
                      });
}

TEST(TimeLeft, FollowsThePrecisionOfLnZ) {
  const BoltzmannMachine machine = Randomized({40, 0, AllEdges(40)}, 0.5, Rng(1));
  for (const double precision : {0.002, 0.0007}) {
    ExpectFairEstimatesOfSweeps([&](const Context& context) {
      FindLogZ(context, machine, {.precision = precision}, Rng(0));
    });
  }
}

TEST(TimeLeft, FollowsTheNumberOfSamples) {
  const BoltzmannMachine machine = Randomized({40, 0, AllEdges(40)}, 0.5, Rng(1));
  ExpectFairEstimatesOfSweeps(
      [&](const Context& context) { Sample(context, machine, 300'000, {}, Rng(0)); });
}

}  // namespace
}  // namespace boltzlab
