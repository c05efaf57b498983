// A table that could be read, but might then give a wrong network, raises a doubt. Each doubt is
// one rule over the tallies. It stops the run with an option for either reading; or, if the table
// itself speaks for the plain reading, it only warns.
#ifndef BOLTZLAB_CORE_IO_DOUBTS_H_
#define BOLTZLAB_CORE_IO_DOUBTS_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "core/io/raw_table.h"

namespace boltzlab {

// Codes every column, and applies the rules. Throws one InputError for all columns at fault.
void CodeAndQuestion(RawTable& table);

// Of table_doubts.cc. Value labels such as "Don't know" would pass for answers, and stop the run.
void DoubtValueLabels(const RawTable& table);
// A value that the options name and no cell has is a slip, and gets a warning. For a label it would
// leave a guess in force, and so it stops the run.
void DoubtDeclaredValue(const DeclaredValue& value, RawTable& table);
// Stops at a square table whose rows have the names of its variables, or that is symmetric. `data`
// is what the raw table became.
void DoubtAdjacencyMatrix(const RawTable& table, const DataTable& data);

// "8,9", as the option "na" takes it.
std::string CommaList(const std::set<double>& numbers);
// Whether it has a threshold, and a number other than -1, 0 and 1.
bool IsRating(const Tally& tally);

// Of identifiers.cc: whether a column holds row names, IDs or text that differs in every row.
bool IdentifiesRows(const Column& column);
// The same, or IDs of groups of rows. Such a column is set aside, but this throws InputError if its
// IDs repeat or could be measures. `lone_measure` is whether no other rating has many values.
bool HoldsIds(const RawTable& table, const Column& column, bool lone_measure);

// Of totals.cc: the ratings that, in nearly all sampled rows, are the sum, the mean or the count of
// the nonzero cells of a run of others. By position, each has words such as "the sum of 'a' to
// 'f'".
std::map<size_t, std::string> FindTotals(std::span<const Column> columns);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_DOUBTS_H_
