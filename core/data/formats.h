// One reader for each format, behind ReadDataset. Each takes decoded input.
#ifndef BOLTZLAB_CORE_DATA_FORMATS_H_
#define BOLTZLAB_CORE_DATA_FORMATS_H_

#include "core/data/dataset.h"
#include "core/data/input.h"
#include "core/data/read.h"

namespace boltzlab {

Dataset ReadTextTable(Input& input, const ReadOptions& options);
Dataset ReadNpy(Input& input, const ReadOptions& options);
Dataset ReadMatrixMarket(Input& input, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_FORMATS_H_
