#include "sheets/office_formats.h"

#include <cmath>
#include <ctime>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/formats.h"

namespace boltzlab {

std::optional<LabelledTable> ReadOfficeFormats(Input& input, const ReadOptions& options) {
  const std::string head(input.Peek(4).substr(0, 4));
  const bool zip = head == "PK\3\4";
  const bool spss = head == "$FL2" || head == "$FL3";
  if (!zip && !spss && !IsStata(input)) return std::nullopt;
  const size_t most = OfficeLimits().file_bytes;
  const std::string_view bytes = input.Peek(most + 1);
  if (bytes.size() > most) {
    throw InputError("{} is larger than the limit of {} for its format; save the table as CSV",
                     input.name(), FormatBytes(static_cast<double>(most)));
  }
  if (zip) return ReadWorkbook(input.name(), bytes, options);
  return ReadStatisticsFile(spss ? StatisticsPackage::kSpss : StatisticsPackage::kStata,
                            input.name(), bytes, options);
}

std::string DateText(double days_since_1970) {
  constexpr int kDay = 86'400;
  if (!(std::abs(days_since_1970) < 700'000)) return fmt::format("{}", days_since_1970);
  const std::time_t seconds = std::llround(days_since_1970 * kDay);
  std::tm time{};
  std::string text(32, ' ');
  text.resize(std::strftime(text.data(), text.size(), seconds % kDay == 0 ? "%F" : "%F %T",
                            gmtime_r(&seconds, &time)));
  return text;
}

void CheckTextSize(const std::string& name, size_t bytes, const OfficeLimits& limits) {
  if (bytes <= limits.file_bytes) return;
  throw InputError("{} has more text than the limit of {}", name,
                   FormatBytes(static_cast<double>(limits.file_bytes)));
}

}  // namespace boltzlab
