#include "core/kernels/energy.h"

#include <cmath>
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

// No unit waits for another here, so all registers can hold sums that share each load of a table.
using WideBlock = BlockOf<8>;

// A block of rows with the sums, so far, that make up -F.
class Sums {
 public:
  explicit Sums(BitRows rows) : block_(rows), given_(rows.columns) {
    for (F32& total : totals_) total = hn::Zero(kF32);
  }

  // Each of these units that is on adds its bias, and its weights to those before it that are on.
  void AddGiven(const InputTables& tables, const float* bias, size_t first, size_t end) {
    std::array totals = totals_;  // A local copy stays in registers.
    for (size_t i = first; i < end; ++i) {
      const size_t group = kGrouping.GroupOf(i);
      const int32_t bit = 1 << kGrouping.BitOf(i);
      I32 input[WideBlock::kVectors];
      const size_t next = block_.Input(tables, i, group, input);
      // Of its own group, only the units before it count. State 0 of any table is 0.
      const I32 earlier = hn::Set(kI32, tables.groups[next] == group ? bit - 1 : 0);
      HWY_UNROLL(8)
      for (size_t v = 0; v < WideBlock::kVectors; ++v) {
        const I32 state = block_.Get(group, v);
        const I32 within = LookUp(&tables.sums[next * kGrouping.states()], hn::And(state, earlier));
        const F32 field = Field(bias[i], tables.units[i].step, hn::Add(input[v], within));
        const auto on = hn::RebindMask(kF32, hn::TestBit(state, hn::Set(kI32, bit)));
        totals[v] = hn::IfThenElse(on, hn::Add(totals[v], field), totals[v]);
      }
    }
    totals_ = totals;
  }

  // softplus(t) = max(t, 0) + ln(1 + exp(-|t|)). The logarithm's arguments lie between 1 and 2, so
  // a float holds their product over a tile, and one logarithm serves them all.
  void AddSummedOut(const InputTables& tables, const float* bias, size_t first, size_t end) {
    std::array totals = totals_;
    F32 products[WideBlock::kVectors];
    for (F32& product : products) product = hn::Set(kF32, 1.0F);
    for (size_t h = first; h < end; ++h) {
      I32 input[WideBlock::kVectors];
      block_.Input(tables, h, kGrouping.GroupsFor(given_), input);
      F32 odds[WideBlock::kVectors];
      HWY_UNROLL(8)
      for (size_t v = 0; v < WideBlock::kVectors; ++v) {
        const F32 field = Field(bias[h], tables.units[h].step, input[v]);
        totals[v] = hn::Add(totals[v], hn::Max(field, hn::Zero(kF32)));
        odds[v] = hn::Abs(field);
      }
      ToExpOfMinus(odds);
      for (size_t v = 0; v < WideBlock::kVectors; ++v)
        products[v] = hn::MulAdd(products[v], odds[v], products[v]);
    }
    HWY_UNROLL(8)
    for (size_t v = 0; v < WideBlock::kVectors; ++v) {
      totals_[v] = hn::Add(totals[v], hn::Log(kF32, products[v]));
    }
  }

  void CopyEnergies(size_t count, float* energies) const {
    HWY_ALIGN float all[WideBlock::kRows];
    HWY_UNROLL(8)
    for (size_t v = 0; v < WideBlock::kVectors; ++v) {
      hn::Store(hn::Neg(totals_[v]), kF32, all + v * kLanes32);
    }
    std::copy_n(all, count, energies);
  }

 private:
  std::array<F32, WideBlock::kVectors> totals_{};  // For the braces, see Numbers in hamming.cc.
  WideBlock block_;
  size_t given_;
};

void Energies(const Couplings& couplings, std::span<const float> bias, BitRows rows,
              float* energies) {
  const InputTables& tables = couplings.Tables(kGrouping);
  AlignedVector<Sums> blocks;
  blocks.reserve(DivideUp(rows.rows, WideBlock::kRows));
  for (size_t first = 0; first < rows.rows; first += WideBlock::kRows) {
    blocks.emplace_back(rows.Slice(first, WideBlock::kRows));
  }
  for (size_t first = 0; first < rows.columns; first += kUnitsPerTile) {
    const size_t end = std::min(first + kUnitsPerTile, rows.columns);
    for (Sums& sums : blocks) sums.AddGiven(tables, bias.data(), first, end);
  }
  for (size_t first = rows.columns; first < bias.size(); first += kUnitsPerTile) {
    const size_t end = std::min(first + kUnitsPerTile, bias.size());
    for (Sums& sums : blocks) sums.AddSummedOut(tables, bias.data(), first, end);
  }
  for (size_t first = 0; first < rows.rows; first += WideBlock::kRows) {
    blocks[first / WideBlock::kRows].CopyEnergies(std::min(WideBlock::kRows, rows.rows - first),
                                                  energies + first);
  }
}

void Fields(const Couplings& couplings, std::span<const float> bias, BitRows rows,
            Padded<float>& fields) {
  const InputTables& tables = couplings.Tables(kGrouping);
  for (size_t first = 0; first < rows.rows; first += WideBlock::kRows) {
    const BitRows some = rows.Slice(first, WideBlock::kRows);
    const WideBlock block(some);
    for (size_t i = 0; i < rows.columns; ++i) {
      I32 input[WideBlock::kVectors];
      block.Input(tables, i, InputTables::kEnd, input);
      HWY_ALIGN float all[WideBlock::kRows];
      for (size_t v = 0; v < WideBlock::kVectors; ++v) {
        hn::Store(Field(bias[i], tables.units[i].step, input[v]), kF32, all + v * kLanes32);
      }
      for (size_t r = 0; r < some.rows; ++r) fields[first + r][i] = all[r];
    }
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Energies);
HWY_EXPORT(Fields);

void PlainFields(const Couplings& couplings, std::span<const float> bias, BitRows rows,
                 Padded<float>& fields) {
  for (size_t r = 0; r < rows.rows; ++r) {
    for (size_t i = 0; i < rows.columns; ++i) {
      double field = bias[i];
      for (const auto [j, weight] : couplings.links(i)) field += rows.Get(r, j) ? weight : 0;
      fields[r][i] = static_cast<float>(field);
    }
  }
}

void PlainEnergies(const Couplings& couplings, std::span<const float> bias, BitRows rows,
                   float* energies) {
  std::vector<float> x(rows.columns);
  for (size_t r = 0; r < rows.rows; ++r) {
    for (size_t i = 0; i < x.size(); ++i) x[i] = rows.Get(r, i) ? 1 : 0;
    double total = 0;
    for (size_t i = 0; i < couplings.units(); ++i) {
      float field = bias[i];
      for (const auto [j, weight] : couplings.links(i)) {
        if (j >= std::min(i, x.size())) break;
        field += static_cast<float>(weight) * x[j];
      }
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
  CountWork(kernels, Kernel::kEnergy, rows.rows * couplings.CountLinks() / 2);
  constexpr size_t kRowsPerJob = 1024;
  const Kernels chosen = couplings.fits_tables() ? kernels : ReferenceOf(kernels);
  kernels.ForEach(DivideUp(rows.rows, kRowsPerJob), [&](size_t job) {
    const size_t first = job * kRowsPerJob;
    BOLTZLAB_DISPATCH(chosen, kEnergy, Energies, couplings, bias, rows.Slice(first, kRowsPerJob),
                      &energies[first]);
  });
}

Padded<float> LocalFields(const Kernels& kernels, const Couplings& couplings,
                          std::span<const float> bias, BitRows rows) {
  Require(rows.columns == couplings.units() && bias.size() == couplings.units(),
          "LocalFields: {} units, but {} biases and rows of {}", couplings.units(), bias.size(),
          rows.columns);
  CountWork(kernels, Kernel::kEnergy, rows.rows * couplings.CountLinks());
  Padded<float> fields(rows.rows, rows.columns);
  BOLTZLAB_DISPATCH(couplings.fits_tables() ? kernels : ReferenceOf(kernels), kEnergy, Fields,
                    couplings, bias, rows, fields);
  return fields;
}

}  // namespace boltzlab
#endif  // HWY_ONCE
