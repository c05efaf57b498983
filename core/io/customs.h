// What the columns of a table have in common, by which a doubtful one is judged.
#ifndef BOLTZLAB_CORE_IO_CUSTOMS_H_
#define BOLTZLAB_CORE_IO_CUSTOMS_H_

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/io/column.h"

namespace boltzlab {

// It points into the columns.
struct Customs {
  // Each pair of labels that some column has, with its number of columns, the commonest first.
  std::vector<std::pair<LabelPair, size_t>> pairs;
  const Label* tick = nullptr;  // The commonest.
  // Whether the sides of the whole table decide some column that would otherwise be a guess.
  bool sides_settle_a_guess = false;
};

// `sides` are those of the whole table.
Customs CustomsOf(std::span<const Column> columns, const Sides& sides);

// Whether it has one label among empty cells, as a tick list does.
bool IsTicked(const Tally& tally);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_CUSTOMS_H_
