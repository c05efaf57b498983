// A block of rows held one to a lane, so that a table of inputs is loaded once for all of them and
// no sum crosses lanes. A lane holds the state of one group of units: an index into that table.
#if defined(BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_
#undef BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_
#endif

#include "core/kernels/couplings.h"
#include "core/kernels/layout.h"
#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// A table fills a vector: 4 units with AVX-512, 3 with AVX2. Without vectors it is read in memory.
inline constexpr Grouping kGrouping{kLanes32 > 1 ? std::countr_zero(kLanes32) : 4};

// Kernels take every block of a job through this many units before they go on to the next units,
// so those units' tables are fetched once a job and not once a block.
inline constexpr size_t kUnitsPerTile = 16;

HWY_INLINE I32 LookUp(const int32_t* table, I32 states) {
#if HWY_TARGET == HWY_SCALAR
  return hn::GatherIndex(kI32, table, states);
#else
  return hn::TableLookupLanes(hn::Load(kI32, table), hn::IndicesFromVec(kI32, states));
#endif
}

// Returns its argument. Applied to an integer sum after its loop, it stops GCC from keeping that
// sum in two vector types and copying one to the other in every turn.
template <class Vector>
HWY_INLINE Vector Settled(Vector sum) {
#if HWY_COMPILER_GCC_ACTUAL && HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  auto raw = sum.raw;
  asm("" : "+v"(raw));
  sum.raw = raw;
#endif
  return sum;
}

template <size_t kCount>
class BlockOf {
 public:
  static constexpr size_t kVectors = kCount;
  static constexpr size_t kRows = kVectors * kLanes32;

  // Takes up to kRows rows.
  explicit BlockOf(BitRows rows) : states_(kGrouping.GroupsFor(rows.columns) * kRows) {
    const U32 one_group = hn::Set(kU32, kGrouping.states() - 1);
    for (size_t first = 0; first < rows.columns; first += 32) {
      HWY_ALIGN uint32_t words[kRows] = {};
      for (size_t r = 0; r < rows.rows; ++r) words[r] = rows.row(r)[first / 64] >> (first % 64);
      const size_t end = kGrouping.GroupsFor(std::min(first + 32, rows.columns));
      for (size_t v = 0; v < kVectors; ++v) {
        U32 bits = hn::Load(kU32, words + v * kLanes32);
        for (size_t group = kGrouping.GroupOf(first); group < end; ++group) {
          hn::Store(hn::BitCast(kI32, hn::And(bits, one_group)), kI32,
                    States(group) + v * kLanes32);
          bits = hn::ShiftRight<kGrouping.bits>(bits);
        }
      }
    }
  }

  void Pack(MutableBitRows rows) const {
    std::fill_n(rows.data, rows.rows * rows.words(), 0);
    for (size_t first = 0; first < rows.columns; first += 32) {
      HWY_ALIGN uint32_t words[kRows];
      const size_t end = kGrouping.GroupsFor(std::min(first + 32, rows.columns));
      for (size_t v = 0; v < kVectors; ++v) {
        U32 bits = hn::Zero(kU32);
        for (size_t group = end; group-- > kGrouping.GroupOf(first);) {
          bits = hn::Or(hn::ShiftLeft<kGrouping.bits>(bits), hn::BitCast(kU32, Get(group, v)));
        }
        hn::Store(bits, kU32, words + v * kLanes32);
      }
      for (size_t r = 0; r < rows.rows; ++r) {
        rows.row(r)[first / 64] |= uint64_t{words[r]} << (first % 64);
      }
    }
  }

  HWY_INLINE I32 Get(size_t group, size_t v) const {
    return hn::Load(kI32, &states_[group * kRows + v * kLanes32]);
  }
  HWY_INLINE int32_t* States(size_t group) { return &states_[group * kRows]; }

  // The input that `unit` gets from the groups before `end`, in its steps. Returns its next table.
  HWY_INLINE size_t Input(const InputTables& tables, size_t unit, uint32_t end, I32* sums) const {
    for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Zero(kI32);
    size_t table = tables.units[unit].first_table;
    for (; tables.groups[table] < end; ++table) {
      for (size_t v = 0; v < kVectors; ++v) {
        sums[v] = hn::Add(sums[v], LookUp(&tables.sums[table * kGrouping.states()],
                                          Get(tables.groups[table], v)));
      }
    }
    for (size_t v = 0; v < kVectors; ++v) sums[v] = Settled(sums[v]);
    return table;
  }

 private:
  AlignedVector<int32_t> states_;
};

// Enough independent chains to hide the latency from one unit's update to the next one's. With
// AVX-512's 32 registers, more of them can share each load of a table.
using Block = BlockOf<kLanes32 == 16 ? 8 : 4>;

// bias + step * input.
HWY_INLINE F32 Field(float bias, float step, I32 input) {
  return hn::MulAdd(hn::Set(kF32, step), hn::ConvertTo(kF32, input), hn::Set(kF32, bias));
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
