#include "core/kernels/lasso_lanes.h"

#include <algorithm>

#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/lasso_lanes.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kMostTerms = PatternTable::kMostTerms;
constexpr size_t kQuads = PatternTable::kChunkRows / 4;

// Both a row's field and a sum over the rows that have a term add up vectors that bits pick. With
// the sums of all subsets of four vectors at hand, four bits are one load.
struct SubsetSums {
  // An implicit constructor lacks the target's attributes, and so does not compile for NEON.
  HWY_INLINE SubsetSums() {}

  HWY_INLINE void Fill(const F32 (&four)[4]) {
    of[0] = hn::Zero(kF32);
    HWY_UNROLL(4)
    for (size_t bit = 0; bit < 4; ++bit) {
      const size_t half = size_t{1} << bit;
      HWY_UNROLL(8)
      for (size_t rest = 0; rest < half; ++rest) of[half + rest] = of[rest] + four[bit];
    }
  }

  F32 of[16];
};

HWY_INLINE F32 SumOfRows(const SubsetSums (&quads)[kQuads], uint32_t rows) {
  const auto pair = [&](size_t q) HWY_ATTR {
    return quads[q].of[rows >> (4 * q) & 15] + quads[q + 1].of[rows >> (4 * q + 4) & 15];
  };
  return (pair(0) + pair(2)) + (pair(4) + pair(6));
}

HWY_INLINE void AddTo(float* sums, F32 more) { hn::Store(hn::Load(kF32, sums) + more, kF32, sums); }

bool AnyLive(const LassoLanes& lanes, size_t lane) {
  return std::ranges::any_of(std::span(lanes.live).subspan(lane, kLanes32), std::identity());
}

void EvaluateVector(const PatternTable& table, LassoLanes& lanes, size_t lane) {
  const size_t terms = table.terms;
  const size_t groups = DivideUp(terms, 4);
  SubsetSums fields[kMostTerms / 4];
  for (size_t g = 0; g < groups; ++g) {
    F32 four[4];
    for (size_t k = 0, i = 4 * g; k < 4; ++k, ++i)
      four[k] = i < terms ? hn::Load(kF32, lanes.weights[i] + lane) : hn::Zero(kF32);
    fields[g].Fill(four);
  }
  HWY_ALIGN uint32_t lane_bits[kLanes32];
  for (size_t l = 0; l < kLanes32; ++l) lane_bits[l] = 1U << l;
  const U32 target_bits = hn::Load(kU32, lane_bits);

  const size_t rows = table.patterns.size();
  SubsetSums residuals[kQuads];
  SubsetSums variances[kQuads];
  for (size_t q = 0; q < kQuads; ++q) residuals[q].of[0] = variances[q].of[0] = hn::Zero(kF32);
  for (size_t chunk = 0, row = 0; row < rows; ++chunk) {
    F32 loss_sum = hn::Zero(kF32);
    for (size_t q = 0; q < kQuads && row < rows; ++q, row += 4) {
      const uint64_t* patterns = &table.patterns[row];
      F32 field[4];
      for (size_t k = 0; k < 4; ++k) field[k] = fields[0].of[patterns[k] & 15];
      for (size_t g = 1; g < groups; ++g) {
        for (size_t k = 0; k < 4; ++k) field[k] += fields[g].of[patterns[k] >> (4 * g) & 15];
      }
      F32 residual[4];
      F32 variance[4];
      HWY_UNROLL(4)
      for (size_t k = 0; k < 4; ++k) {
        const auto targets = static_cast<uint32_t>(patterns[k] >> (lanes.first + lane + 1));
        const auto on = hn::RebindMask(kF32, hn::TestBit(hn::Set(kU32, targets), target_bits));
        const F32 share = hn::Set(kF32, table.shares[row + k]);
        F32 loss;
        F32 error;
        LossAndError(hn::IfThenElse(on, hn::Neg(field[k]), field[k]), loss, error);
        loss_sum = hn::MulAdd(share, loss, loss_sum);
        const F32 size = share * error;
        residual[k] = hn::IfThenElse(on, hn::Neg(size), size);
        variance[k] = hn::NegMulAdd(size, error, size);
      }
      residuals[q].Fill(residual);
      variances[q].Fill(variance);
    }
    HWY_ALIGN float losses[kLanes32];
    hn::Store(loss_sum, kF32, losses);
    for (size_t l = 0; l < kLanes32; ++l) lanes.loss[lane + l] += losses[l];
    const uint32_t* bits = &table.chunks[chunk * terms];
    for (size_t i = 0; i < terms; ++i) {
      const uint32_t having = bits[i];
      if (having == 0) continue;
      AddTo(lanes.gradient[i] + lane, SumOfRows(residuals, having));
      float* sums = lanes.hessian[i * terms] + lane;
      for (size_t j = 0; j <= i; ++j)
        AddTo(sums + j * LassoLanes::kLanes, SumOfRows(variances, having & bits[j]));
    }
  }
}

void EvaluateAll(const PatternTable& table, LassoLanes& lanes) {
  for (size_t lane = 0; lane < LassoLanes::kLanes; lane += kLanes32) {
    if (AnyLive(lanes, lane)) EvaluateVector(table, lanes, lane);
  }
}

// The quadratic model of one vector of lanes, with the intercept eliminated: otherwise every weight
// would drag it along, a little at each sweep.
class Quadratic {
 public:
  Quadratic(const LassoLanes& lanes, size_t lane) : size_(lanes.weights.rows() - 1) {
    const auto entry = [&](size_t i, size_t j) HWY_ATTR {
      return hn::Load(kF32, lanes.hessian[i * (size_ + 1) + j] + lane);
    };
    const F32 slope = hn::Load(kF32, lanes.gradient[0] + lane);
    intercept_ = hn::Load(kF32, lanes.weights[0] + lane) - slope / entry(0, 0);
    gain_ = slope * slope / (entry(0, 0) + entry(0, 0));
    for (size_t i = 0; i < size_; ++i) {
      means_[i] = entry(i + 1, 0) / entry(0, 0);
      for (size_t j = 0; j <= i; ++j) {
        hessian_[i][j] = hessian_[j][i] =
            hn::NegMulAdd(means_[i], entry(j + 1, 0), entry(i + 1, j + 1));
      }
      // Equal columns make it singular, and rounding could then make it indefinite.
      hessian_[i][i] = hn::MulAdd(hn::Set(kF32, kDamping), entry(i + 1, i + 1), hessian_[i][i]);
      inverses_[i] = hn::Set(kF32, 1.0F) / hessian_[i][i];
      slopes_[i] = hn::NegMulAdd(means_[i], slope, hn::Load(kF32, lanes.gradient[i + 1] + lane));
      weights_[i] = hn::Load(kF32, lanes.weights[i + 1] + lane);
      penalties_[i] = hn::Load(kF32, lanes.penalties[i + 1] + lane);
    }
  }

  // Coordinate descent: each weight in turn goes to its best value.
  void Sweep() {
    for (size_t k = 0; k < size_; ++k) {
      const F32 pull = hn::MulSub(hessian_[k][k], weights_[k], slopes_[k]);
      const F32 excess = hn::ZeroIfNegative(hn::Abs(pull) - penalties_[k]);
      const F32 weight = hn::CopySignToAbs(excess, pull) * inverses_[k];
      const F32 move = weight - weights_[k];
      const F32 mean_slope = hn::MulAdd(hessian_[k][k], move * hn::Set(kF32, 0.5F), slopes_[k]);
      gain_ += penalties_[k] * (hn::Abs(weights_[k]) - hn::Abs(weight)) - move * mean_slope;
      Move(k, weight);
    }
  }

  // Newton's step for the weights that are not zero, as far as the first that would change sign.
  // The gain is that of the whole step, so that one cut short does not look like convergence.
  void Jump() {
    F32 step[kMostTerms];
    SolveActive(step);
    const F32 zero = hn::Zero(kF32);
    const F32 one = hn::Set(kF32, 1.0F);
    F32 to_zero[kMostTerms];
    F32 length = one;
    for (size_t k = 0; k < size_; ++k) {
      to_zero[k] =
          hn::IfThenElse(weights_[k] * step[k] < zero, hn::Neg(weights_[k] / step[k]), one + one);
      length = hn::Min(length, to_zero[k]);
    }
    for (size_t k = 0; k < size_; ++k)
      Move(k, hn::IfThenZeroElse(to_zero[k] == length, hn::MulAdd(length, step[k], weights_[k])));
  }

  void Propose(LassoLanes& lanes, size_t lane) const {
    hn::Store(intercept_, kF32, lanes.proposal[0] + lane);
    for (size_t k = 0; k < size_; ++k) hn::Store(weights_[k], kF32, lanes.proposal[k + 1] + lane);
    hn::Store(gain_, kF32, &lanes.promise[lane]);
  }

 private:
  static constexpr float kDamping = 1e-5F;

  HWY_INLINE void Move(size_t k, F32 weight) {
    const F32 move = weight - weights_[k];
    for (size_t j = 0; j < size_; ++j) slopes_[j] = hn::MulAdd(move, hessian_[k][j], slopes_[j]);
    intercept_ = hn::NegMulAdd(move, means_[k], intercept_);
    weights_[k] = weight;
  }

  // By L D L', in which a weight of zero has an infinite pivot. A row of `lower` is of L D until
  // its turn comes, and of L from then on.
  void SolveActive(F32* step) {
    F32 lower[kMostTerms][kMostTerms];
    F32 inverse_pivots[kMostTerms];
    F32 forward[kMostTerms];
    for (size_t j = 0; j < size_; ++j) {
      F32 pivot = hessian_[j][j];
      forward[j] = hn::Neg(slopes_[j] + hn::CopySignToAbs(penalties_[j], weights_[j]));
      for (size_t k = 0; k < j; ++k) {
        const F32 scaled = lower[j][k];
        lower[j][k] = scaled * inverse_pivots[k];
        pivot = hn::NegMulAdd(scaled, lower[j][k], pivot);
        forward[j] = hn::NegMulAdd(lower[j][k], forward[k], forward[j]);
      }
      const auto idle = weights_[j] == hn::Zero(kF32);
      pivot = hn::Max(pivot, hessian_[j][j] * hn::Set(kF32, kDamping));
      inverse_pivots[j] = hn::IfThenZeroElse(idle, hn::Set(kF32, 1.0F) / pivot);
      forward[j] = hn::IfThenZeroElse(idle, forward[j]);
      step[j] = forward[j] * inverse_pivots[j];
      gain_ = hn::MulAdd(step[j] * hn::Set(kF32, 0.5F), forward[j], gain_);
      for (size_t i = j + 1; i < size_; ++i) {
        F32 entry = hessian_[j][i];
        for (size_t k = 0; k < j; ++k) entry = hn::NegMulAdd(lower[i][k], lower[j][k], entry);
        lower[i][j] = entry;
      }
    }
    for (size_t j = size_; j-- > 0;) {
      for (size_t k = 0; k < j; ++k) step[k] = hn::NegMulAdd(lower[j][k], step[j], step[k]);
    }
  }

  F32 hessian_[kMostTerms][kMostTerms];
  F32 inverses_[kMostTerms];  // Of its diagonal.
  F32 means_[kMostTerms];
  F32 slopes_[kMostTerms];
  F32 weights_[kMostTerms];
  F32 penalties_[kMostTerms];
  F32 intercept_;
  F32 gain_;
  size_t size_;
};

void PlanAll(LassoLanes& lanes) {
  for (size_t lane = 0; lane < LassoLanes::kLanes; lane += kLanes32) {
    if (!AnyLive(lanes, lane)) continue;
    Quadratic model(lanes, lane);
    model.Sweep();
    model.Jump();
    model.Sweep();
    model.Propose(lanes, lane);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(EvaluateAll);
HWY_EXPORT(PlanAll);

uint64_t CountLive(const LassoLanes& lanes) { return std::ranges::count(lanes.live, true); }

}  // namespace

PatternTable::PatternTable(BitRows rows) : terms(rows.columns + 1) {
  Require(rows.columns > 0 && terms <= kMostTerms, "PatternTable: {} columns", rows.columns);
  std::vector<uint64_t> sorted(rows.data, rows.data + rows.rows);
  std::ranges::sort(sorted);
  for (auto same = sorted.begin(); same != sorted.end();) {
    const auto next = std::upper_bound(same, sorted.end(), *same);
    patterns.push_back(*same << 1 | 1);
    shares.push_back(static_cast<float>(next - same) / static_cast<float>(rows.rows));
    same = next;
  }
  patterns.resize(RoundUp(patterns.size(), 4));
  shares.resize(patterns.size());
  chunks.resize(DivideUp(patterns.size(), kChunkRows) * terms);
  for (size_t r = 0; r < patterns.size(); ++r) {
    ForEachOne({&patterns[r], 1},
               [&](size_t term) { chunks[r / kChunkRows * terms + term] |= 1U << r % kChunkRows; });
  }
}

LassoLanes::LassoLanes(const PatternTable& table, size_t first_column)
    : first(first_column),
      weights(table.terms, kLanes),
      penalties(table.terms, kLanes),
      gradient(table.terms, kLanes),
      hessian(table.terms * table.terms, kLanes),
      proposal(table.terms, kLanes) {}

void EvaluateLanes(const Kernels& kernels, const PatternTable& table, LassoLanes& lanes) {
  const size_t terms = table.terms;
  CountWork(kernels, Kernel::kLogistic,
            CountLive(lanes) * table.patterns.size() *
                (terms * (terms + 5) / 2 + 2 * kWorkOfExponential));
  lanes.loss = {};
  std::ranges::fill(lanes.gradient.flat(), 0);
  for (size_t i = 0; i < terms; ++i)
    std::fill_n(lanes.hessian[i * terms], (i + 1) * LassoLanes::kLanes, 0);
  Dispatch(kernels, Kernel::kLogistic, HWY_DISPATCH_TABLE(EvaluateAll),
           HWY_STATIC_DISPATCH(EvaluateAll), table, lanes);
}

void PlanLanes(const Kernels& kernels, LassoLanes& lanes) {
  const size_t terms = lanes.weights.rows();
  CountWork(kernels, Kernel::kLogistic, CountLive(lanes) * terms * terms * (terms + 30) / 6);
  Dispatch(kernels, Kernel::kLogistic, HWY_DISPATCH_TABLE(PlanAll), HWY_STATIC_DISPATCH(PlanAll),
           lanes);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
