// Columns that could be read, but would then give a wrong network: IDs that repeat, codes for no
// answer, and totals. Each check throws an InputError that offers an option for either reading. If
// the table itself speaks for the plain reading, it only adds a warning to `remarks`.
#ifndef BOLTZLAB_CORE_IO_SUSPICIONS_H_
#define BOLTZLAB_CORE_IO_SUSPICIONS_H_

#include <string>
#include <vector>

#include "core/io/coding.h"
#include "core/io/customs.h"

namespace boltzlab {

// Of a column that has a label, and at the place of the first.
[[noreturn]] void RefuseColumn(const Column& column, const Judging& judging, std::string code,
                               std::string message, std::vector<Remedy> remedies);

// Whether the column is to be set aside.
bool HoldsIds(const Column& column, const Customs& customs, const Judging& judging);

// For numbers that the column's threshold was not meant for.
void CheckThreshold(const Column& column, const Customs& customs, const Judging& judging,
                    Diagnostics& remarks);

// `relation` is as FindTotals gives it.
void CheckTotal(const Column& column, const std::string& relation, const Judging& judging,
                Diagnostics& remarks);

// Of a column's two labels, as -99 beside 1, or "refused" beside "yes".
bool PassesForNoAnswer(const Value& label, const Value& other);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_SUSPICIONS_H_
