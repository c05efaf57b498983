// One reader for each format, behind ReadData. Each takes decoded input.
#ifndef BOLTZLAB_CORE_IO_FORMATS_H_
#define BOLTZLAB_CORE_IO_FORMATS_H_

#include "core/data/data_table.h"
#include "core/io/input.h"
#include "core/io/read.h"

namespace boltzlab {

DataTable ReadTextTable(Input& input, const ReadOptions& options);
DataTable ReadNpy(Input& input, const ReadOptions& options);
DataTable ReadMatrixMarket(Input& input, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FORMATS_H_
