#include "core/workflow/cautions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/value.h"

namespace boltzlab {

Diagnostics Cautions(const DataTable& data, const PairTables& tables) {
  const auto n = static_cast<uint32_t>(data.variables.size());
  std::vector<std::string> constant;
  std::vector<std::string> fragile;
  std::vector<std::string> twins;
  for (uint32_t b = 0; b < n; ++b) {
    const std::string& name = data.variables[b].name;
    const PairCounts alone = tables[{b, b}];
    const double rarer = std::min(alone.n00, alone.n11);
    if (rarer <= 1) (rarer == 0 ? constant : fragile).push_back(name);
    for (uint32_t a = 0; a < b; ++a) {
      const auto [n00, n01, n10, n11] = tables[{a, b}];
      const bool equal = n01 + n10 == 0 && n00 * n11 > 0;
      const bool opposite = n00 + n11 == 0 && n01 * n10 > 0;
      if (!equal && !opposite) continue;
      twins.push_back(fmt::format("{} {} {}", data.variables[a].name, equal ? "=" : "= not", name));
      break;
    }
  }
  Diagnostics notices;
  const auto note = [&](const char* code, const std::vector<std::string>& names,
                        std::string_view what) {
    if (!names.empty())
      notices.push_back(Warning(code, fmt::format("{}: {}", what, QuoteSome(names))));
  };
  note("constant-column", constant, "constant, so without edges");
  note("nearly-constant-column", fragile,
       "constant but for a single row, and so constant in some folds and resamples");
  note("equal-columns", twins,
       "equal or opposite in every row, so the likelihood alone has no finite maximum");
  return notices;
}

}  // namespace boltzlab
