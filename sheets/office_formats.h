// Excel, SPSS and Stata files. They need libraries of their own, so only the program reads them.
#ifndef BOLTZLAB_SHEETS_OFFICE_FORMATS_H_
#define BOLTZLAB_SHEETS_OFFICE_FORMATS_H_

#include <optional>

#include "core/io/read.h"

namespace boltzlab {

// For ReadOptions::more_formats. Such a file is told by its content, and is held in memory whole.
std::optional<LabelledTable> ReadOfficeFormats(Input& input, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_OFFICE_FORMATS_H_
