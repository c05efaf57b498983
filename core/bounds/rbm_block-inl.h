// The passes of an RBM over a block of rows, in floats or doubles, for the Rademacher kernels. A
// block is two cache lines of each unit on every target, so that sums have one order everywhere.
#if defined(BOLTZLAB_CORE_BOUNDS_RBM_BLOCK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_BOUNDS_RBM_BLOCK_INL_H_
#undef BOLTZLAB_CORE_BOUNDS_RBM_BLOCK_INL_H_
#else
#define BOLTZLAB_CORE_BOUNDS_RBM_BLOCK_INL_H_
#endif

#include <algorithm>

#include "core/bounds/gradients.h"
#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

template <class T>
class RbmBlock {
 public:
  static constexpr hn::ScalableTag<T> kTag{};
  using Vector = hn::Vec<hn::ScalableTag<T>>;
  static constexpr size_t kLanes = hn::MaxLanes(kTag);
  static constexpr size_t kLine = kCacheLine / sizeof(T);
  static constexpr size_t kRows = 2 * kLine;
  static constexpr size_t kVectors = kRows / kLanes;

  // One value for each row of the block. A layer is an array of these.
  struct alignas(kCacheLine) Unit {
    T rows[kRows];

    HWY_INLINE Vector operator[](size_t v) const { return hn::Load(kTag, rows + v * kLanes); }
    HWY_INLINE void Put(size_t v, Vector value) { hn::Store(value, kTag, rows + v * kLanes); }
  };

  // A sum over all rows so far, in kLine parts.
  struct alignas(kCacheLine) Sum {
    T parts[kLine];

    HWY_INLINE void AddProducts(const Unit& a, const Unit& b) {
      for (size_t v = 0; v < kVectors / 2; ++v) {
        const Vector first = hn::MulAdd(a[v], b[v], hn::Load(kTag, parts + v * kLanes));
        hn::Store(hn::MulAdd(a[v + kVectors / 2], b[v + kVectors / 2], first), kTag,
                  parts + v * kLanes);
      }
    }

    HWY_INLINE double Total() const {
      T quarter[4];
      for (size_t i = 0; i < 4; ++i) {
        quarter[i] = parts[i] + parts[4 + i];
        if constexpr (kLine == 16) quarter[i] += parts[8 + i] + parts[12 + i];
      }
      return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
    }
  };

  // `sums` has room for one Sum for each parameter.
  RbmBlock(const RbmVector& rbm, Sum* sums) : k_(rbm.k), m_(rbm.m), sums_(sums) {
    std::copy(rbm.values.begin(), rbm.values.end(), values_);
    std::fill_n(sums_, rbm.values.size(), Sum{});
  }

  const T* b() const { return values_; }
  const T* c() const { return values_ + k_; }
  Sum* db() const { return sums_; }
  Sum* dc() const { return sums_ + k_; }

  // Takes the columns of `matrix` from `first` on, and zeros past its end.
  static HWY_INLINE void Load(const Padded<double>& matrix, size_t first, Unit* layer) {
    const size_t count = std::min(kRows, matrix.stride() - first);
    const size_t units = matrix.rows();
    for (size_t i = 0; i < units; ++i) {
      const double* from = matrix[i] + first;
      if (count == kRows) {
        for (size_t r = 0; r < kRows; ++r) layer[i].rows[r] = static_cast<T>(from[r]);
      } else {
        layer[i] = {};
        for (size_t r = 0; r < count; r += 8) {
          for (size_t lane = r; lane < r + 8; ++lane)
            layer[i].rows[lane] = static_cast<T>(from[lane]);
        }
      }
    }
  }

  // hidden = bias + U' visible, and visible = bias + U hidden. No bias is zero.
  HWY_INLINE void Up(const Unit* visible, const T* bias, Unit* hidden) const {
    Project({visible, k_, 1}, c() + m_, bias, {hidden, m_, k_});
  }
  HWY_INLINE void Down(const Unit* hidden, const T* bias, Unit* visible) const {
    Project({hidden, m_, k_}, c() + m_, bias, {visible, k_, 1});
  }

  // Replaces fields by their sigmoids. With `softplus`, it also sums their softpluses, which are
  // max(t, 0) + ln(1 + exp(-|t|)), with one logarithm for all of them.
  static HWY_INLINE void Activate(Unit* layer, size_t units, Unit* softplus) {
    const Vector one = hn::Set(kTag, T{1});
    Vector positive[kVectors];
    Vector product[kVectors];
    std::fill_n(positive, kVectors, hn::Zero(kTag));
    std::fill_n(product, kVectors, one);
    for (size_t j = 0; j < units; ++j) {
      for (size_t v = 0; v < kVectors; ++v) {
        const Vector field = layer[j][v];
        const Vector small = Decay(hn::Abs(field));
        const Vector factor = hn::Add(one, small);
        positive[v] = hn::Add(positive[v], hn::Max(field, hn::Zero(kTag)));
        product[v] = hn::Mul(product[v], factor);
        layer[j].Put(v, hn::Div(hn::IfThenElse(hn::Lt(field, hn::Zero(kTag)), small, one), factor));
      }
    }
    if (softplus == nullptr) return;
    for (size_t v = 0; v < kVectors; ++v)
      softplus->Put(v, hn::Add(positive[v], hn::Log(kTag, product[v])));
  }

  // Multiplies each row by its weight.
  static HWY_INLINE void Weigh(Unit* layer, size_t units, const Unit& weights) {
    for (size_t j = 0; j < units; ++j) {
      for (size_t v = 0; v < kVectors; ++v) layer[j].Put(v, hn::Mul(layer[j][v], weights[v]));
    }
  }

  // Passes a gradient back through the sigmoids that gave `on`.
  static HWY_INLINE void TimesSlope(Unit* layer, size_t units, const Unit* on) {
    for (size_t j = 0; j < units; ++j) {
      for (size_t v = 0; v < kVectors; ++v) {
        layer[j].Put(v, hn::Mul(layer[j][v], hn::NegMulAdd(on[j][v], on[j][v], on[j][v])));
      }
    }
  }

  // dU += visible hidden'.
  HWY_INLINE void AddOuter(const Unit* visible, const Unit* hidden) const {
    const size_t k = k_;
    const size_t m = m_;
    Sum* sum = dc() + m;
    for (size_t j = 0; j < m; ++j) {
      const Unit factor = hidden[j];  // A local copy stays in registers.
      for (size_t u = 0; u < k; ++u) (sum++)->AddProducts(visible[u], factor);
    }
  }

  void AddTo(RbmVector& gradient, double scale) const {
    for (size_t p = 0; p < gradient.values.size(); ++p)
      gradient.values[p] += scale * sums_[p].Total();
  }

 private:
  template <class Units>
  struct Side {
    Units* units;
    size_t count;
    size_t stride;  // Between the weights of neighbouring units.
  };

  // exp(-t), kept far above the subnormal numbers even after it is weighed.
  static HWY_INLINE F32 Decay(F32 t) { return ExpOfMinus(hn::Min(t, hn::Set(kF32, 20.0F))); }
  static HWY_INLINE F64 Decay(F64 t) { return ExpOfNegative(hn::Neg(t)); }

  // Several outputs at a time, which share the loads and hide the latency of a multiply-add.
  template <size_t kOutputs = std::max<size_t>(1, 8 / kVectors)>
  static HWY_INLINE void Project(Side<const Unit> in, const T* weights, const T* bias,
                                 Side<Unit> out, size_t first = 0) {
    for (; first + kOutputs <= out.count; first += kOutputs) {
      Vector sums[kOutputs][kVectors];
      for (size_t o = 0; o < kOutputs; ++o) {
        for (Vector& sum : sums[o]) sum = hn::Set(kTag, bias != nullptr ? bias[first + o] : 0);
      }
      for (size_t i = 0; i < in.count; ++i) {
        for (size_t o = 0; o < kOutputs; ++o) {
          const Vector weight = hn::Set(kTag, weights[i * in.stride + (first + o) * out.stride]);
          for (size_t v = 0; v < kVectors; ++v)
            sums[o][v] = hn::MulAdd(weight, in.units[i][v], sums[o][v]);
        }
      }
      for (size_t o = 0; o < kOutputs; ++o) {
        for (size_t v = 0; v < kVectors; ++v) out.units[first + o].Put(v, sums[o][v]);
      }
    }
    if constexpr (kOutputs > 1) Project<kOutputs / 2>(in, weights, bias, out, first);
  }

  size_t k_;
  size_t m_;
  Sum* sums_;
  T values_[(kMaxRademacherUnits + 2) * kMaxRademacherUnits];
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
