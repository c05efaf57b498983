// What the columns of a table have in common, by which a doubtful one is judged.
#ifndef BOLTZLAB_CORE_IO_CUSTOMS_H_
#define BOLTZLAB_CORE_IO_CUSTOMS_H_

#include <cmath>
#include <cstddef>
#include <set>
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
  // The columns that look like tick lists, and the others that have empty cells.
  size_t tick_lists = 0;
  size_t others_with_blanks = 0;
  // Of the columns under a threshold that are not binary already.
  size_t ratings = 0;
  size_t measures = 0;  // With more values than a scale has.
  bool ratings_have_zero = false;
  double highest_rating = -HUGE_VAL;
  std::set<double> suspect_codes;
};

// `sides` are those of the whole table.
Customs CustomsOf(std::span<const Column> columns, const Sides& sides);

// Whether it has one label among empty cells, as a tick list does.
bool IsTicked(const Tally& tally);
// Whether it is so, or has empty cells and numbers that all reach its threshold.
bool LooksLikeTickList(const Tally& tally);
// Whether it has a threshold, and a number other than -1, 0 and 1.
bool IsRating(const Tally& tally);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_CUSTOMS_H_
