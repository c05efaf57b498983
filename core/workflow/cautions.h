// Columns that a model can say little about, by name.
#ifndef BOLTZLAB_CORE_WORKFLOW_CAUTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_CAUTIONS_H_

#include "core/data/data_table.h"
#include "core/data/pairs.h"

namespace boltzlab {

// Of constant columns, of those that a single row keeps from being so, of twins, of pairs that no
// row has together, and of columns whose rarer value falls in rows of much weight.
Diagnostics Cautions(const DataTable& data, const PairTables& tables);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_CAUTIONS_H_
