// What a table should make its reader beware of.
#ifndef BOLTZLAB_CORE_WORKFLOW_CAUTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_CAUTIONS_H_

#include "core/data/data_table.h"
#include "core/data/pairs.h"

namespace boltzlab {

// Of constant columns, of those that a single row keeps from being so, of duplicate columns, of
// pairs that no row has together, and of columns whose rarer value falls in rows of much weight.
Diagnostics Cautions(const DataTable& data, const PairTables& tables);

// Adds to the `diagnostics` of a fit if the sums of the rows stop as at a cut-off, or the model's
// go beyond them, and columns that exclude each other do not explain it. More edges are then no
// cure, so that advice is taken out.
void WarnOfSelectionOnSums(const Observations& data, const PairTables& tables,
                           Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_CAUTIONS_H_
