// One reader for each format, behind ReadData. Each takes decoded input.
#ifndef BOLTZLAB_CORE_IO_FORMATS_H_
#define BOLTZLAB_CORE_IO_FORMATS_H_

#include "core/io/input.h"
#include "core/io/read.h"
#include "core/io/tally.h"

namespace boltzlab {

LabelledTable ReadTextTable(Input& input, const ReadOptions& options);
LabelledTable ReadNpy(Input& input, const ReadOptions& options);
LabelledTable ReadMatrixMarket(Input& input, const ReadOptions& options);

// A sheet of a workbook has titles and headers as text does. `rows` is CSV, a line for each row.
LabelledTable ReadSheet(Input& rows, const PlaceName& place_name, const ReadOptions& options);

// The number that was typed, so that a float of 0.7 is not below a threshold of 0.7.
double AsTyped(float number);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FORMATS_H_
