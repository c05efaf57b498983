#include "core/kernels/energy.h"

#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/energy.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// softplus(t) = max(t, 0) + ln(1 + exp(-|t|)). The logarithm's arguments lie between 1 and 2, so a
// float holds the product of this many, and one logarithm serves them all.
constexpr size_t kFactorsPerLog = 64;

HWY_INLINE void AddSummedOut(const Couplings& couplings, std::span<const float> bias,
                             const Block& block, size_t given, F32* totals) {
  for (size_t first = given; first < couplings.units(); first += kFactorsPerLog) {
    F32 products[Block::kVectors];
    for (F32& product : products) product = hn::Set(kF32, 1.0F);
    for (size_t h = first; h < std::min(first + kFactorsPerLog, couplings.units()); ++h) {
      F32 input[Block::kVectors];
      block.Input(couplings, h, given, input);
      for (size_t v = 0; v < Block::kVectors; ++v) {
        const F32 field = hn::Add(input[v], hn::Set(kF32, bias[h]));
        totals[v] = hn::Add(totals[v], hn::Max(field, hn::Zero(kF32)));
        products[v] = hn::MulAdd(products[v], ExpOfMinus(hn::Abs(field)), products[v]);
      }
    }
    for (size_t v = 0; v < Block::kVectors; ++v) {
      totals[v] = hn::Add(totals[v], hn::Log(kF32, products[v]));
    }
  }
}

void Energies(const Couplings& couplings, std::span<const float> bias, BitRows rows,
              float* energies) {
  Block block(rows.columns);
  for (size_t first = 0; first < rows.rows; first += Block::kRows) {
    const BitRows slice = rows.Slice(first, Block::kRows);
    block.Unpack(slice);
    F32 totals[Block::kVectors];
    for (F32& total : totals) total = hn::Zero(kF32);
    for (size_t i = 0; i < rows.columns; ++i) {
      F32 input[Block::kVectors];
      block.Input(couplings, i, i, input);
      for (size_t v = 0; v < Block::kVectors; ++v) {
        const F32 field = hn::Add(input[v], hn::Set(kF32, bias[i]));
        totals[v] = hn::MulAdd(block.Get(i, v), field, totals[v]);
      }
    }
    AddSummedOut(couplings, bias, block, rows.columns, totals);
    HWY_ALIGN float out[Block::kRows];
    for (size_t v = 0; v < Block::kVectors; ++v) {
      hn::Store(hn::Neg(totals[v]), kF32, out + v * kLanes32);
    }
    std::copy_n(out, slice.rows, energies + first);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Energies);

void PlainEnergies(const Couplings& couplings, std::span<const float> bias, BitRows rows,
                   float* energies) {
  std::vector<float> x(rows.columns);
  for (size_t r = 0; r < rows.rows; ++r) {
    for (size_t i = 0; i < x.size(); ++i) x[i] = rows.Get(r, i) ? 1 : 0;
    double total = 0;
    for (size_t i = 0; i < couplings.units(); ++i) {
      float field = bias[i];
      for (size_t j = 0; j < std::min(i, x.size()); ++j) field += couplings.weights()[i][j] * x[j];
      total += i < x.size() ? x[i] * field : Softplus(field);
    }
    energies[r] = static_cast<float>(-total);
  }
}

}  // namespace

void FreeEnergies(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                  BitRows rows, std::span<float> energies) {
  Require(rows.columns <= couplings.units() && bias.size() == couplings.units(),
          "FreeEnergies: {} units, but {} biases and rows of {}", couplings.units(), bias.size(),
          rows.columns);
  Require(energies.size() == rows.rows, "FreeEnergies: room for {} energies of {} rows",
          energies.size(), rows.rows);
  constexpr size_t kRowsPerJob = 2048;
  kernels.ForEach(DivideUp(rows.rows, kRowsPerJob), [&](size_t job) {
    const size_t first = job * kRowsPerJob;
    BOLTZLAB_DISPATCH(kernels, kEnergy, Energies, couplings, bias, rows.Slice(first, kRowsPerJob),
                      &energies[first]);
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
