#include "core/kernels/centred_step.h"

#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/centred_step.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

void Step(const StepRule& rule, CentredLayer& rows, CentredLayer& columns,
          const CentredWeights& weights) {
  constexpr size_t kParts = kLogicalLanes / kLanes32;
  const F32 mean_share = hn::Set(kF32, rule.mean_share);
  const F32 square_share = hn::Set(kF32, rule.square_share);
  const F32 least = hn::Set(kF32, StepRule::kLeastSquare);
  const F32 one = hn::Set(kF32, 1.0F);
  const float* spreads = columns.spread[0];
  const float* means = columns.mean[0];
  const float* slopes = columns.gradient[0];
  float* shifts = columns.bias_shift[0];
  const size_t stride = weights.values.stride();
  for (size_t i = 0; i < weights.values.rows(); ++i) {
    const float own_rate = rule.rate * rows.rate_scale[0][i];
    const F32 rate = hn::Set(kF32, own_rate);
    const F32 l2 = hn::Set(kF32, own_rate * rule.l2);
    const F32 l1 = hn::Set(kF32, own_rate * rule.l1 * rows.spread[0][i]);
    const F32 own_mean = hn::Set(kF32, rows.mean[0][i]);
    const F32 own_slope = hn::Set(kF32, rows.gradient[0][i]);
    const float* const mask = weights.mask != nullptr ? (*weights.mask)[i] : nullptr;
    const float* const g = weights.gradient[i];
    float* const m = weights.means[i];
    float* const s = weights.squares[i];
    float* const w = weights.values[i];
    F32 sums[kParts];
    for (F32& sum : sums) sum = hn::Zero(kF32);
    for (size_t first = 0; first < stride; first += kLogicalLanes) {
      for (size_t part = 0; part < kParts; ++part) {
        const size_t j = first + part * kLanes32;
        const F32 mean = hn::Load(kF32, means + j);
        F32 slope = hn::NegMulAdd(
            own_slope, mean,
            hn::NegMulAdd(own_mean, hn::Load(kF32, slopes + j), hn::Load(kF32, g + j)));
        if (mask != nullptr) slope = hn::Mul(slope, hn::Load(kF32, mask + j));
        F32 smooth = hn::Load(kF32, m + j);
        smooth = hn::MulAdd(mean_share, hn::Sub(slope, smooth), smooth);
        hn::Store(smooth, kF32, m + j);
        F32 square = hn::Load(kF32, s + j);
        square = hn::MulAdd(square_share, hn::Sub(hn::MulAdd(slope, slope, least), square), square);
        hn::Store(square, kF32, s + j);
        const F32 scale = hn::Sqrt(square);
        const F32 before = hn::Load(kF32, w + j);
        const F32 pushed = hn::MulAdd(before, scale, hn::Mul(rate, smooth));
        // The pull is l1 / eased, and both sides are scaled to share one division.
        const F32 eased = hn::Add(one, hn::Abs(before));
        const F32 pull = hn::Mul(l1, hn::Load(kF32, spreads + j));
        const F32 left = hn::ZeroIfNegative(hn::MulSub(hn::Abs(pushed), eased, pull));
        const F32 after =
            hn::Div(hn::CopySignToAbs(left, pushed), hn::Mul(hn::Add(scale, l2), eased));
        hn::Store(after, kF32, w + j);
        const F32 fall = hn::Sub(before, after);
        sums[part] = hn::MulAdd(fall, mean, sums[part]);
        hn::Store(hn::MulAdd(fall, own_mean, hn::Load(kF32, shifts + j)), kF32, shifts + j);
      }
    }
    HWY_ALIGN float lanes[kLogicalLanes];
    for (size_t part = 0; part < kParts; ++part)
      hn::Store(sums[part], kF32, lanes + part * kLanes32);
    for (size_t lane = 0; lane < 4; ++lane)
      lanes[lane] = (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12]);
    rows.bias_shift[0][i] += (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Step);

void PlainStep(const StepRule& rule, CentredLayer& rows, CentredLayer& columns,
               const CentredWeights& weights) {
  for (size_t i = 0; i < weights.values.rows(); ++i) {
    StepRule own = rule;
    own.rate *= rows.rate_scale[0][i];
    for (size_t j = 0; j < weights.values.columns(); ++j) {
      if (weights.mask != nullptr && (*weights.mask)[i][j] == 0) continue;
      const float slope = weights.gradient[i][j] - rows.mean[0][i] * columns.gradient[0][j] -
                          rows.gradient[0][i] * columns.mean[0][j];
      own.l1 = rule.l1 * rows.spread[0][i] * columns.spread[0][j];
      const float change =
          own.Apply(slope, weights.means[i][j], weights.squares[i][j], weights.values[i][j]);
      rows.bias_shift[0][i] -= change * columns.mean[0][j];
      columns.bias_shift[0][j] -= change * rows.mean[0][i];
    }
  }
}

}  // namespace

void CentredStep(const Kernels& kernels, const StepRule& rule, CentredLayer& rows,
                 CentredLayer& columns, const CentredWeights& weights) {
  const size_t n = rows.mean.columns();
  const size_t m = columns.mean.columns();
  Require(weights.values.rows() == n, "CentredStep: {} units for {} rows", n,
          weights.values.rows());
  for (const Padded<float>* matrix : std::initializer_list<const Padded<float>*>{
           &weights.values, weights.mask, &weights.gradient, &weights.means, &weights.squares}) {
    if (matrix != nullptr) RequireShape("CentredStep: a matrix", *matrix, n, m);
  }
  CountWork(kernels, Kernel::kContrastive, n * m * kWorkOfExponential);
  BOLTZLAB_DISPATCH(kernels, kContrastive, Step, rule, rows, columns, weights);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
