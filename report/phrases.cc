#include "report/phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/export.h"
#include "report/lettering.h"

namespace boltzlab {

std::string Decimal(double value, int places) {
  if (std::isnan(value)) return "";
  // A small value is not shown as zero, which would mean that an edge is absent.
  const bool is_small = value != 0 && std::abs(value) < std::pow(10, -places);
  const std::string size = is_small ? fmt::format("{:.1g}", std::abs(value))
                                    : fmt::format("{:.{}f}", std::abs(value), places);
  return value < 0 ? "−" + size : size;
}

std::string EndsOf(const Interval& interval) {
  return Decimal(interval.low) + " to " + Decimal(interval.high);
}

std::string Percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string PValueText(double p) {
  if (p < 0.001) return fmt::format("{:.2g}", p);
  return fmt::format("{:.3f}", p > kTestLevel ? std::max(p, kTestLevel + 0.001) : p);
}

std::string InWords(std::span<const std::string> items, size_t most) {
  if (items.size() < 2) return Join(items, "");
  if (items.size() > most)
    return fmt::format("{} and {} more", Join(items.first(most), ", "), items.size() - most);
  return Join(items.first(items.size() - 1), ", ") + " and " + items.back();
}

std::string Capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
  return text;
}

std::string PairName(std::span<const Variable> variables, Edge pair) {
  return InLine(ShownName(variables[pair.a])) + " – " + InLine(ShownName(variables[pair.b]));
}

std::string IndexName(std::string_view index) {
  if (index == "expected_influence_2") return "two-step expected influence";
  return ReplaceAll(std::string(index), "_", " ");
}

}  // namespace boltzlab
