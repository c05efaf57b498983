// Excel, SPSS and Stata files. They need libraries of their own, so only the program reads them.
#ifndef BOLTZLAB_SHEETS_OFFICE_FORMATS_H_
#define BOLTZLAB_SHEETS_OFFICE_FORMATS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/read.h"

namespace boltzlab {

// For ReadOptions::more_formats. Such a file is told by its content, and is held in memory whole.
std::optional<LabelledTable> ReadOfficeFormats(Input& input, const ReadOptions& options);

// What keeps a small packed file from taking all of the memory.
struct OfficeLimits {
  size_t file_bytes = size_t{1} << 30;   // Also of the text of all cells.
  size_t xml_bytes = size_t{256} << 20;  // Of the parts of a workbook that are read, unpacked.
  size_t cells = 100'000'000;            // That are kept.
  size_t passed_cells = 2'000'000'000;   // Whether or not they are kept.
};

// One sheet of an .xlsx workbook, as the CSV that Excel would save of it.
LabelledTable ReadWorkbook(const std::string& name, std::string_view bytes,
                           const ReadOptions& options, const OfficeLimits& limits = {});

enum class StatisticsPackage : uint8_t { kSpss, kStata };

// With its value labels and declared missing values.
LabelledTable ReadStatisticsFile(StatisticsPackage package, const std::string& name,
                                 std::string_view bytes, const ReadOptions& options,
                                 const OfficeLimits& limits = {});

// These formats keep a date as a number. As text, such as "2024-03-01" or "2024-03-01 12:30:00", it
// cannot pass for a rating. A number that is no plausible date stays one.
std::string DateText(double days_since_1970);

// Throws InputError if the text of a file's cells has grown past the limit.
void CheckTextSize(const std::string& name, size_t bytes, const OfficeLimits& limits);

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_OFFICE_FORMATS_H_
