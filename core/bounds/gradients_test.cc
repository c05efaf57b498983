#include "core/bounds/gradients.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

enum class Objective : uint8_t { kFreeEnergy, kMeanField, kLogPartition };

class RademacherKernel : public testing::TestWithParam<Objective> {
 protected:
  void SetSizes(size_t k, size_t m, size_t count, double sd) {
    Rng rng(1);
    rows_ = {Padded<double>(k, count), Padded<double>(1, count)};
    for (size_t r = 0; r < count; ++r) {
      rows_.s[0][r] = rng.Normal() / static_cast<double>(count);
      for (size_t u = 0; u < k; ++u) rows_.x[u][r] = static_cast<double>(rng.Below(2));
    }
    states_ = Padded<double>(m, size_t{1} << m);
    for (size_t state = 0; state < states_.columns(); ++state) {
      for (size_t j = 0; j < m; ++j) states_[j][state] = static_cast<double>(state >> j & 1);
    }
    rbm_ = RbmVector(k, m);
    rbm_.values = RandomNormals<double>(rbm_.values.size(), sd, rng);
  }

  // The gradient, and then the value. The scratch is left dirty from call to call on purpose.
  std::vector<double> Evaluate(const Kernels& kernels, Precision precision = Precision::kDouble) {
    RbmVector gradient(rbm_.k, rbm_.m);
    const double value =
        GetParam() == Objective::kFreeEnergy
            ? FreeEnergyGradient(kernels, rows_, rbm_, scratch_, gradient, precision)
        : GetParam() == Objective::kMeanField
            ? MeanFieldGradient(kernels, rows_, rbm_, scratch_, gradient, precision)
            : LogPartitionGradient(kernels, states_, -0.4, rbm_, scratch_, gradient);
    gradient.values.push_back(value);
    return gradient.values;
  }

  void ExpectReferenceWithin(double tolerance, Precision precision = Precision::kDouble) {
    CompareWithReference([&](const Kernels& kernels) { return Evaluate(kernels, precision); },
                         [&](const auto& result, const auto& reference) {
                           EXPECT_THAT(result, AllNear(reference, tolerance));
                         });
  }

  std::vector<double>& parameters() { return rbm_.values; }

 private:
  WeightedRows rows_;
  Padded<double> states_;
  RbmVector rbm_{1, 1};
  RademacherScratch scratch_;
};

TEST_P(RademacherKernel, FollowsTheReferenceOnRaggedSizes) {
  for (const auto [k, m, count] : std::vector<std::array<size_t, 3>>{
           {64, 3, 20}, {1, 1, 1}, {3, 2, 7}, {10, 5, 101}, {7, 9, 300}}) {
    SCOPED_TRACE(testing::Message() << k << " x " << m);
    SetSizes(k, m, count, 0.7);
    ExpectReferenceWithin(1e-11);
    ExpectReferenceWithin(1e-5, Precision::kSingle);
  }
}

TEST_P(RademacherKernel, FollowsTheReferenceAtExtremeWeights) {
  SetSizes(6, 4, 30, 1e4);
  ExpectReferenceWithin(1e-7);
}

TEST_P(RademacherKernel, GradientMatchesFiniteDifferences) {
  constexpr double kStep = 1e-5;
  SetSizes(5, 3, 19, 0.7);
  OnEveryTarget([&](const Kernels& kernels) {
    const std::vector<double> gradient = Evaluate(kernels);
    for (size_t p = 0; p < parameters().size(); ++p) {
      const double at = parameters()[p];
      parameters()[p] = at + kStep;
      const double above = Evaluate(kernels).back();
      parameters()[p] = at - kStep;
      const double below = Evaluate(kernels).back();
      parameters()[p] = at;
      EXPECT_NEAR(gradient[p], (above - below) / (2 * kStep), 1e-8) << "parameter " << p;
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Each, RademacherKernel,
                         testing::Values(Objective::kFreeEnergy, Objective::kMeanField,
                                         Objective::kLogPartition));

}  // namespace
}  // namespace boltzlab
