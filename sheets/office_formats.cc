#include "sheets/office_formats.h"

#include "core/base/check.h"
#include "core/base/text.h"
#include "sheets/statistics_file.h"
#include "sheets/workbook.h"

namespace boltzlab {
namespace {

std::string_view WholeInput(Input& input) {
  const size_t most = OfficeLimits().file_bytes;
  const std::string_view bytes = input.Peek(most + 1);
  if (bytes.size() > most) {
    throw InputError("{} is larger than the limit of {} for its format; save the table as CSV",
                     input.name(), FormatBytes(static_cast<double>(most)));
  }
  return bytes;
}

}  // namespace

std::optional<LabelledTable> ReadOfficeFormats(Input& input, const ReadOptions& options) {
  const std::string head(input.Peek(4).substr(0, 4));
  if (head == "PK\3\4") return ReadWorkbook(input.name(), WholeInput(input), options);
  const bool spss = head == "$FL2" || head == "$FL3";
  if (!spss && !IsStata(input)) return std::nullopt;
  return ReadStatisticsFile(spss ? StatisticsPackage::kSpss : StatisticsPackage::kStata,
                            input.name(), WholeInput(input), options);
}

}  // namespace boltzlab
