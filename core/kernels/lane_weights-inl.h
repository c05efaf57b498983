// The parameters of small models, one model in each 16-bit lane. They are kept as floats, so that
// no step is too small to count, and are rounded to fixed point before each step's sweeps. Each
// lane has its own scale, at which no field can overflow whatever the weights: steps of 2^-10 for
// small ones, and then of 2^-15 of the largest parameter times the number of terms in a field.
#if defined(BOLTZLAB_CORE_KERNELS_LANE_WEIGHTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_LANE_WEIGHTS_INL_H_
#undef BOLTZLAB_CORE_KERNELS_LANE_WEIGHTS_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_LANE_WEIGHTS_INL_H_
#endif

#include <span>
#include <vector>

#include "core/kernels/layout.h"
#include "core/kernels/short_vector-inl.h"
#include "core/kernels/side_by_side.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// Rows of a batch that are in flight at once: their sums fit in registers, and their bits in a
// byte.
inline constexpr size_t kChunk = 8;
// Logistic draws are whole multiples of 1 / kDrawScale.
inline constexpr float kDrawScale = 1024;

// One unit's field or state in each row of a chunk. A state is all ones or all zeros.
using Chunk = std::array<I16, kChunk>;

HWY_INLINE Chunk ChunkOf(I16 each) {
  Chunk chunk{};  // For the braces, see Numbers in hamming.cc.
  chunk.fill(each);
  return chunk;
}

class LaneWeights {
 public:
  LaneWeights(SmallLayout layout, std::span<const SmallFit> fits)
      : n_(layout.visible),
        m_(layout.hidden),
        places_(layout.size()),
        terms_(BiasTerm(n_ + m_), hn::Zero(kI16)) {
    for (size_t p = 0; p < layout.size(); ++p) {
      std::array<float, kLanes16> lanes{};
      for (size_t f = 0; f < fits.size(); ++f) lanes[FloatOf(f)] = fits[f].parameters[p];
      values_.push_back({hn::LoadU(kF32, lanes.data()), hn::LoadU(kF32, &lanes[kLanes32])});
      masks_.push_back(
          ShortsOf([&](size_t f) { return f < fits.size() && fits[f].mask[p] != 0 ? -1 : 0; }));
    }
    for (size_t unit = 0; unit < n_ + m_; ++unit) places_[unit].fill(BiasTerm(unit));
    for (size_t i = 0; i < n_; ++i) {
      for (size_t j = 0; j < m_; ++j) {
        places_[layout.HiddenWeight(i, j)] = {Term(i, n_ + j), Term(n_ + j, i)};
      }
      for (size_t k = 0; k < i; ++k) places_[layout.VisibleWeight(i, k)] = {Term(i, k), Term(k, i)};
    }
  }

  void CopyTo(std::span<SmallFit> fits) const {
    for (size_t p = 0; p < values_.size(); ++p) {
      std::array<float, kLanes16> lanes{};
      for (const size_t half : {0, 1}) hn::StoreU(values_[p][half], kF32, &lanes[half * kLanes32]);
      for (size_t f = 0; f < fits.size(); ++f) fits[f].parameters[p] = lanes[FloatOf(f)];
    }
  }

  // Adds rate * sum(p) to the learned parameters p from `first` up to `end`. Fields see the change
  // after the next Round.
  template <class Sum>
  HWY_INLINE void Learn(size_t first, size_t end, float rate, Sum sum) {
    Floats* values = values_.data();
    const I16* masks = masks_.data();
    for (size_t p = first; p < end; ++p) {
      const Floats change = ToFloats(hn::And(sum(p), masks[p]));
      for (const size_t half : {0, 1}) {
        values[p][half] = hn::MulAdd(hn::Set(kF32, rate), change[half], values[p][half]);
      }
    }
  }

  void Round() {
    const Floats scale = Rescale();
    I16* terms = terms_.data();
    const Floats* value = values_.data();
    for (const auto [term, mirror] : places_)
      terms[term] = terms[mirror] = RoundedProduct(*value++, scale);
  }

  HWY_INLINE Chunk HiddenFields(size_t j, const Chunk* visible) const {
    return Fields(n_ + j, visible, n_);
  }
  // `others` are the units after i, then the hidden ones, and then those before i.
  HWY_INLINE Chunk VisibleFields(size_t i, const Chunk* others) const {
    return Fields(i, others, n_ + m_ - 1);
  }

  // A unit is on where its field exceeds a logistic draw.
  HWY_INLINE void Sample(const Chunk& fields, const int16_t* draws, Chunk& states) const {
    const I16 factor = draw_factor_;
    for (size_t r = 0; r < kChunk; ++r) {
      const I16 threshold = hn::MulFixedPoint15(Shorts(draws[r]), factor);
      states[r] = hn::VecFromMask(kI16, hn::Gt(fields[r], threshold));
    }
  }

  // In the low byte, 255 times the sigmoid of each field. With `dithers` uniform below 128, it is
  // rounded up or down without bias.
  HWY_INLINE Chunk Probabilities(Chunk fields, const Chunk& dithers) const {
    constexpr size_t kTogether = 4;
    HWY_UNROLL(2)
    for (size_t first = 0; first < kChunk; first += kTogether) {
      I16* field = &fields[first];
      I16 t[kTogether];
      for (size_t r = 0; r < kTogether; ++r) {
        t[r] = hn::Mul(hn::Min(hn::Abs(field[r]), tail_end_), tail_factor_);
      }
      ToSigmoidTails(t);
      for (size_t r = 0; r < kTogether; ++r) {
        const I16 tail = hn::ShiftRight<7>(hn::Add(t[r], dithers[first + r]));
        field[r] = hn::Xor(tail, hn::VecFromMask(kI16, hn::Gt(field[r], hn::Zero(kI16))));
      }
    }
    return fields;
  }

 private:
  static size_t FloatOf(size_t lane) { return lane % 2 * kLanes32 + lane / 2; }

  // The terms of a unit's field are its bias, and then its weights in the order of its states.
  size_t BiasTerm(size_t unit) const {
    return unit < n_ ? unit * (n_ + m_) : n_ * (n_ + m_) + (unit - n_) * (n_ + 1);
  }
  size_t Term(size_t unit, size_t other) const {
    return BiasTerm(unit) + (unit < n_ ? (n_ + m_ + other - unit) % (n_ + m_) : other + 1);
  }

  HWY_INLINE Chunk Fields(size_t unit, const Chunk* states, size_t count) const {
    const I16* terms = &terms_[BiasTerm(unit)];
    Chunk fields = ChunkOf(terms[0]);
    for (size_t k = 0; k < count; ++k) {
      for (size_t r = 0; r < kChunk; ++r) {
        fields[r] = hn::Add(fields[r], hn::And(states[k][r], terms[k + 1]));
      }
    }
    return fields;
  }

  // Chooses each lane's scale, and returns what it makes of a weight of 1.
  HWY_INLINE Floats Rescale() {
    constexpr float kTailScale = 4096;
    constexpr float kLargestField = 32000;  // Rounding its terms adds at most 18.
    Floats largest = {hn::Zero(kF32), hn::Zero(kF32)};
    for (const Floats& value : values_) {
      for (const size_t half : {0, 1}) largest[half] = hn::Max(largest[half], hn::Abs(value[half]));
    }
    const F32 needed = hn::Set(kF32, static_cast<float>(n_ + m_) * kTailScale / kLargestField);
    const F32 last = hn::Set(kF32, 32767);
    Floats scale{};
    Floats draw_factor{};
    Floats tail_factor{};
    Floats tail_end{};
    for (const size_t half : {0, 1}) {
      // A step of the lane is a whole number of the steps of ToSigmoidTails.
      const F32 steps =
          hn::Max(hn::Ceil(hn::Mul(largest[half], needed)), hn::Set(kF32, kTailScale / kDrawScale));
      scale[half] = hn::Div(hn::Set(kF32, kTailScale), steps);
      draw_factor[half] = hn::Min(hn::Mul(scale[half], hn::Set(kF32, 32768 / kDrawScale)), last);
      tail_factor[half] = hn::Min(steps, last);
      tail_end[half] = hn::Floor(hn::Div(last, tail_factor[half]));
    }
    draw_factor_ = Rounded(draw_factor);
    tail_factor_ = Rounded(tail_factor);
    tail_end_ = Rounded(tail_end);
    return scale;
  }

  I16 draw_factor_{};  // From a draw to the lane's scale, in 32768ths.
  I16 tail_factor_{};  // From the lane's scale to that of ToSigmoidTails.
  I16 tail_end_{};     // The largest field that ToSigmoidTails can take.
  size_t n_;
  size_t m_;
  // These three are in the order of SmallLayout, which begins with each unit's bias.
  AlignedVector<Floats> values_;
  AlignedVector<I16> masks_;
  std::vector<std::array<size_t, 2>> places_;  // A weight is a term of two fields.
  AlignedVector<I16> terms_;
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
