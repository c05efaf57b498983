// The symmetric weights among a set of binary units, in the forms that the Gibbs and energy kernels
// read. Prepare it once and use it for many calls, from any number of threads.
#ifndef BOLTZLAB_CORE_KERNELS_COUPLINGS_H_
#define BOLTZLAB_CORE_KERNELS_COUPLINGS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "core/kernels/layout.h"

namespace boltzlab {

// Units taken `bits` at a time. The groups start afresh every 32 units, so none straddles a lane.
struct Grouping {
  size_t bits;

  constexpr size_t states() const { return size_t{1} << bits; }
  constexpr size_t GroupOf(size_t unit) const {
    return unit / 32 * DivideUp(32, bits) + unit % 32 / bits;
  }
  constexpr size_t BitOf(size_t unit) const { return unit % 32 % bits; }
  constexpr size_t GroupsFor(size_t units) const { return units > 0 ? GroupOf(units - 1) + 1 : 0; }
};

// The input that each unit gets from each group of units, in each state of that group. A table is
// one vector, so a single permute looks up the inputs of a whole vector of chains.
//
// The entries are whole multiples of a unit's `step`, about 2^-30 of the sum of its absolute
// weights, which is finer than a float's rounding of that sum. Integers add up to the same bits
// however they are grouped, so each instruction set can use the widest tables it has.
struct InputTables {
  static constexpr uint32_t kEnd = UINT32_MAX;

  struct Unit {
    float step = 0;
    size_t first_table = 0;
  };

  std::vector<Unit> units;
  // The group of each table. A unit has tables for the groups that it has a weight to, in rising
  // order, and then one for kEnd. So the work follows the edges of a sparse or a layered model.
  std::vector<uint32_t> groups;
  AlignedVector<int32_t> sums;  // [table * states + state].
};

// The tables of groups of three units again, rounded to 16 bits: good enough to decide nearly every
// update of a Gibbs sweep, and to tell which ones they cannot.
struct RoughTables {
  static constexpr Grouping kGrouping{3};
  // Tables are added up this many at a time. The sum of a run is smaller than the whole input, so
  // it can be in finer steps.
  static constexpr size_t kRun = 40;

  struct Unit {
    size_t tables = 0;
    float scale = 0;     // What stands for an input of 1, such that no input exceeds 30,000.
    float fineness = 1;  // The tables' own scale over that one.
  };

  const InputTables* exact = nullptr;  // It also says whose each table is.
  std::vector<Unit> units;
  AlignedVector<int16_t> sums;
};

class Couplings {
 public:
  struct Pair {
    uint32_t a = 0;
    uint32_t b = 0;
    double weight = 0;
  };
  struct Link {
    uint32_t unit = 0;
    double weight = 0;
  };

  // `weights` is units x units, symmetric, with a zero diagonal.
  Couplings(std::span<const double> weights, size_t units);
  // `pairs` have a < b, and are sorted. Memory follows their number.
  Couplings(size_t units, std::span<const Pair> pairs);

  size_t units() const { return links_.size(); }
  // The unit's weights that are not zero, by rising neighbour.
  std::span<const Link> links(size_t unit) const { return links_[unit]; }
  // Over all units, so twice the number of edges.
  size_t CountLinks() const;

  // False if some unit's weights are so large that its step would blur the small ones beside them.
  // The kernels then leave the model to their reference kernels.
  bool fits_tables() const { return fits_tables_; }
  // Built on first use, for groups of up to 4 units. A dense model's take 16 bytes a weight.
  const InputTables& Tables(Grouping grouping) const;
  const RoughTables& Rough() const;

 private:
  template <class Built>
  struct Lazy {
    std::once_flag built;
    Built tables;
  };

  std::vector<std::vector<Link>> links_;
  bool fits_tables_ = true;
  mutable std::array<Lazy<InputTables>, 4> by_bits_;
  mutable Lazy<RoughTables> rough_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_COUPLINGS_H_
