#include "sheets/dates.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

namespace boltzlab {

std::string DateText(double days_since_1970) {
  namespace chrono = std::chrono;
  if (!(std::abs(days_since_1970) < 700'000)) return fmt::format("{}", days_since_1970);
  const chrono::sys_seconds time{chrono::seconds(std::llround(days_since_1970 * 86'400))};
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (const auto seconds = (time - day).count(); seconds > 0) {
    text += fmt::format(" {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return text;
}

}  // namespace boltzlab
