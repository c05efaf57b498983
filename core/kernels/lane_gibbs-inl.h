// A step of side-by-side CD for the fits that share a vector, a chunk of its batch at a time.
#if defined(BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_
#undef BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_
#endif

#include <algorithm>
#include <utility>

#include "core/kernels/lane_weights-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// The random numbers of one step, which every fit shares.
class StepDraws {
 public:
  StepDraws(size_t units, const SmallSchedule& schedule)
      : units_(units),
        picks_(RoundUp(schedule.batch, kLogicalLanes)),
        logistic_(schedule.sweeps * units * picks_.size()),
        scratch_(picks_.size()) {}

  void Draw(DealtStreams& streams) {
    streams.FillUniform(scratch_);
    for (size_t r = 0; r < rows(); ++r) picks_[r] = static_cast<int32_t>(scratch_[r] * 0x1p24F);
    constexpr hn::Rebind<int16_t, hn::ScalableTag<float>> kHalf;
    for (size_t first = 0; first < logistic_.size(); first += rows()) {
      streams.FillLogistic(scratch_);
      for (size_t r = 0; r < rows(); r += kLanes32) {
        const F32 draw = hn::Mul(hn::Load(kF32, &scratch_[r]), hn::Set(kF32, kDrawScale));
        hn::Store(hn::DemoteTo(kHalf, hn::NearestInt(draw)), kHalf, &logistic_[first + r]);
      }
    }
  }

  // Which of `count` rows is row r of the batch.
  size_t Pick(size_t r, size_t count) const { return (picks_[r] * count) >> 24; }
  // Seven bits that are too low to matter to Pick.
  int Dither(size_t r) const { return static_cast<int>((picks_[r] >> 1) % 128); }
  // For the rows from r on. The hidden units come first, as they do in a sweep.
  const int16_t* Logistic(size_t sweep, size_t unit, size_t r) const {
    return &logistic_[(sweep * units_ + unit) * rows() + r];
  }

 private:
  size_t rows() const { return picks_.size(); }

  size_t units_;
  std::vector<uint32_t> picks_;  // Of 24 bits.
  AlignedVector<int16_t> logistic_;
  AlignedVector<float> scratch_;
};

// Up to kLanes16 fits, one in each lane. A chunk of rows is swept in a window: the visible units
// before the sweep, the hidden units, and the visible units after it. So all that a visible unit
// depends on lies between its old state and its new one.
class LaneFits {
 public:
  LaneFits(SmallLayout layout, const SmallSchedule& schedule, std::span<SmallFit> fits)
      : weights_(layout, fits),
        n_(layout.visible),
        m_(layout.hidden),
        schedule_(schedule),
        fits_(fits),
        sums_(layout.size(), hn::Zero(kI16)),
        x_(2 * n_ + m_, ChunkOf(hn::Zero(kI16))),
        given_x_(m_, x_[0]),
        chains_(schedule.persistent ? DivideUp(schedule.batch, kChunk) : 1, x_) {
    for (const SmallFit& fit : fits) {
      const auto shares_rows = [&](const auto& other) {
        return other.rows.data() == fit.rows.data() && other.rows.size() == fit.rows.size();
      };
      if (std::ranges::any_of(sources_, shares_rows)) continue;
      sources_.push_back(
          {ShortsOf([&](size_t f) { return f < fits.size() && shares_rows(fits[f]) ? -1 : 0; }),
           fit.rows});
    }
  }

  void Step(size_t step, const StepDraws& draws) {
    weights_.Round();
    const size_t batch = schedule_.batch;
    for (size_t first = 0; first < batch; first += kChunk) {
      const size_t count = std::min(kChunk, batch - first);
      LoadRows(draws, first, count);
      InferHidden(draws, first);
      Chunk* y = RunChains(step, draws, first);
      // The rows that pad the last chunk have x = y = 0, and so add nothing.
      for (size_t r = count; r < kChunk; ++r) {
        for (size_t i = 0; i < n_; ++i) y[i][r] = hn::Zero(kI16);
      }
      AddVisibleStatistics(y);
      if (m_ > 0) AddHiddenStatistics(y);
      const size_t end = first + count;
      if (end % kRowsInASum == 0 || end == batch) {
        Learn(schedule_.rates[step] / static_cast<float>(batch));
      }
    }
  }

  void Finish() { weights_.CopyTo(fits_); }

 private:
  static constexpr size_t kRowsInASum = 128;  // So that 255 for each of them fits in 15 bits.

  // Neighbouring fits mostly share their rows, so a few broadcasts beat a gather.
  struct Source {
    I16 lanes;  // All ones in those that have these rows.
    std::span<const uint32_t> rows;
  };

  void LoadRows(const StepDraws& draws, size_t first, size_t count) {
    Chunk rows = ChunkOf(hn::Zero(kI16));
    for (const Source& source : sources_) {
      for (size_t r = 0; r < kChunk; ++r) {
        const uint32_t row = source.rows[draws.Pick(first + r, source.rows.size())];
        if (r < count)
          rows[r] = hn::Or(rows[r], hn::And(Shorts(static_cast<int>(row)), source.lanes));
      }
    }
    I16 bit = Shorts(1);
    for (Chunk& unit : std::span(x_).first(n_)) {
      for (size_t r = 0; r < kChunk; ++r)
        unit[r] = hn::VecFromMask(kI16, hn::TestBit(rows[r], bit));
      bit = hn::Add(bit, bit);
    }
  }

  // Finds p(h | x), and samples the hidden units of x's window from it.
  void InferHidden(const StepDraws& draws, size_t first) {
    if (m_ == 0) return;
    for (size_t r = 0; r < kChunk; ++r) dithers_[r] = Shorts(draws.Dither(first + r));
    for (size_t j = 0; j < m_; ++j) {
      const Chunk fields = weights_.HiddenFields(j, x_.data());
      weights_.Sample(fields, draws.Logistic(0, j, first), x_[n_ + j]);
      given_x_[j] = weights_.Probabilities(fields, dithers_);
    }
  }

  // Returns y.
  Chunk* RunChains(size_t step, const StepDraws& draws, size_t first) {
    Chunk* window = chains_[schedule_.persistent ? first / kChunk : 0].data();
    Chunk* y = step == 0 ? x_.data() : window + n_ + m_;
    size_t sweep = 0;
    if (!schedule_.persistent) y = SampleVisible(draws, sweep++, first, x_.data());
    for (; sweep < schedule_.sweeps; ++sweep) {
      for (size_t i = 0; i < n_; ++i) {
        for (size_t r = 0; r < kChunk; ++r) window[i][r] = y[i][r];
      }
      for (size_t j = 0; j < m_; ++j) {
        weights_.Sample(weights_.HiddenFields(j, window), draws.Logistic(sweep, j, first),
                        window[n_ + j]);
      }
      y = SampleVisible(draws, sweep, first, window);
    }
    return y;
  }

  Chunk* SampleVisible(const StepDraws& draws, size_t sweep, size_t first, Chunk* window) const {
    Chunk* y = window + n_ + m_;
    for (size_t i = 0; i < n_; ++i) {
      weights_.Sample(weights_.VisibleFields(i, window + i + 1),
                      draws.Logistic(sweep, m_ + i, first), y[i]);
    }
    return y;
  }

  // The sum of a visible bias or weight counts the ones of x in its low byte, and of y in its high.
  void AddVisibleStatistics(const Chunk* y) {
    const size_t n = n_;
    I16 bits[kMaxSmallVisible];
    I16* sum = &sums_[SmallLayout{n, m_}.VisibleWeight(1, 0)];
    for (size_t i = 0; i < n; ++i) {
      I16 own = hn::Zero(kI16);
      for (const I16 on : x_[i]) own = ShiftIn(own, on);
      for (const I16 on : y[i]) own = ShiftIn(own, on);
      bits[i] = own;
    }
    for (size_t i = 0; i < n; ++i) {
      const I16 own = bits[i];
      sums_[i] = hn::Add(sums_[i], CountOnesOfBytes(own));
      for (size_t k = 0; k < i; ++k, ++sum) {
        *sum = hn::Add(*sum, CountOnesOfBytes(hn::And(own, bits[k])));
      }
    }
  }

  // x p(h | x) - y p(h | y) is a product of two pairs of bytes.
  void AddHiddenStatistics(const Chunk* y) {
    const size_t n = n_;
    const size_t m = m_;
    // The bytes x and -y, first of a unit that is always on, which stands for the hidden biases.
    I16 signs[kMaxSmallVisible + 1][kChunk];
    for (I16& always : signs[0]) always = Shorts(0xff01);
    for (size_t i = 0; i < n; ++i) {
      for (size_t r = 0; r < kChunk; ++r) {
        signs[i + 1][r] = hn::Sub(hn::ShiftLeft<8>(y[i][r]), x_[i][r]);
      }
    }
    for (size_t j = 0; j < m; ++j) {
      Chunk both = weights_.Probabilities(weights_.HiddenFields(j, y), dithers_);
      for (size_t r = 0; r < kChunk; ++r) {
        both[r] = hn::Or(LowBytes(given_x_[j][r]), hn::ShiftLeft<8>(both[r]));
      }
      I16* sum = &sums_[n + j];
      for (size_t i = 0; i <= n; ++i, sum += m) {
        I16 total = *sum;
        for (size_t r = 0; r < kChunk; ++r)
          total = hn::Add(total, DotOfBytes(both[r], signs[i][r]));
        *sum = total;
      }
    }
  }

  // Adds `rate` times the sums to the parameters, and starts the sums again.
  void Learn(float rate) {
    I16* sums = sums_.data();
    const auto take = [sums](size_t p) HWY_ATTR { return std::exchange(sums[p], hn::Zero(kI16)); };
    const auto take_counts = [take](size_t p) HWY_ATTR {
      const I16 counts = take(p);
      return hn::Sub(LowBytes(counts), HighBytes(counts));
    };
    const size_t lateral = SmallLayout{n_, m_}.VisibleWeight(1, 0);
    weights_.Learn(0, n_, rate, take_counts);
    weights_.Learn(n_, lateral, rate / 255, take);
    weights_.Learn(lateral, sums_.size(), rate, take_counts);
  }

  LaneWeights weights_;
  Chunk dithers_{};
  size_t n_;
  size_t m_;
  const SmallSchedule& schedule_;
  std::span<SmallFit> fits_;
  AlignedVector<Source> sources_;
  AlignedVector<I16> sums_;  // Of the statistics, in the order of SmallLayout.
  AlignedVector<Chunk> x_;   // The window that starts from the rows.
  AlignedVector<Chunk> given_x_;
  std::vector<AlignedVector<Chunk>>
      chains_;  // The window of any other sweep; each chunk's own, if they persist.
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
