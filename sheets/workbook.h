// An .xlsx workbook. One of its sheets is read as the CSV that Excel would save of it.
#ifndef BOLTZLAB_SHEETS_WORKBOOK_H_
#define BOLTZLAB_SHEETS_WORKBOOK_H_

#include <string>
#include <string_view>

#include "core/io/read.h"
#include "sheets/office_limits.h"

namespace boltzlab {

LabelledTable ReadWorkbook(const std::string& name, std::string_view bytes,
                           const ReadOptions& options, const OfficeLimits& limits = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_WORKBOOK_H_
