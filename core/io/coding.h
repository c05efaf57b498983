// Decides from a column's tally what its coding is, and so the level of each category.
#ifndef BOLTZLAB_CORE_IO_CODING_H_
#define BOLTZLAB_CORE_IO_CODING_H_

#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/io/raw_table.h"

namespace boltzlab {

using LabelPair = std::array<const Label*, 2>;  // The label for 0, and the label for 1.

bool HasLabel(LabelPair pair, const Label& label);

struct LabelOrder {
  LabelPair pair;
  bool sure = false;
};

// By what the labels mean, or else by the numbers behind them, or else by a guess.
LabelOrder NaturalOrder(const Label& a, const Label& b);

// The labels that the columns of a table have in common, which decide a column with only one.
struct SharedLabelPairs {
  explicit SharedLabelPairs(std::span<const Column> columns);

  // Each pair that some column has, with its number of columns, the commonest first.
  std::vector<std::pair<LabelPair, size_t>> pairs;
  const Label* tick = nullptr;  // The commonest label of the columns that are IsTicked.
};

// Whether it has one label among empty cells, as a tick list does.
bool IsTicked(const Tally& tally);
// Whether it has more values than a rating scale.
bool HasManyValues(const Tally& tally);

// Sets the column's coding and levels, or sets it aside. Throws InputError if its values fit no
// coding.
void CodeColumn(const RawTable& table, const SharedLabelPairs& shared, Column& column);

// Throws InputError for the label of Tally::doubtful_comma, if there is one.
void CheckCommas(const RawTable& table, const Column& column, const char* code);
// Throws InputError for a label that is neither of the usual two.
[[noreturn]] void RefuseStray(const RawTable& table, const Column& column, const Label& label,
                              LabelPair usual);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_CODING_H_
