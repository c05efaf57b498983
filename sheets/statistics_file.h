// The files of SPSS and Stata, with their value labels and declared missing values.
#ifndef BOLTZLAB_SHEETS_STATISTICS_FILE_H_
#define BOLTZLAB_SHEETS_STATISTICS_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "core/io/read.h"
#include "sheets/office_limits.h"

namespace boltzlab {

enum class StatisticsPackage : uint8_t { kSpss, kStata };

LabelledTable ReadStatisticsFile(StatisticsPackage package, const std::string& name,
                                 std::string_view bytes, const ReadOptions& options,
                                 const OfficeLimits& limits = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_STATISTICS_FILE_H_
