// One reader for each format, behind ReadData. Each takes decoded input.
#ifndef BOLTZLAB_CORE_DATA_FORMATS_H_
#define BOLTZLAB_CORE_DATA_FORMATS_H_

#include "core/data/data_table.h"
#include "core/data/input.h"
#include "core/data/read.h"

namespace boltzlab {

DataTable ReadTextTable(Input& input, const ReadOptions& options);
DataTable ReadNpy(Input& input, const ReadOptions& options);
DataTable ReadMatrixMarket(Input& input, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_FORMATS_H_
