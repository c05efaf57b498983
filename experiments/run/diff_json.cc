// A RunDiff for a script.
#include <nlohmann/json.hpp>

#include "experiments/run/diff.h"

namespace boltzlab {

// JSON has no infinity and no NaN, so those are texts.
// NOLINTNEXTLINE(readability-identifier-naming): the library finds it by this name.
void to_json(nlohmann::json& json, const Cell& cell) {
  if (IsFinite(cell)) {
    json = cell.number();
  } else if (cell != Cell()) {
    json = cell.text();
  }
}

// The library's own macro would ask for the way back too.
#define BOLTZLAB_TO_JSON(Type, ...)                                            \
  void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }

// NOLINTBEGIN(readability-identifier-naming)
BOLTZLAB_TO_JSON(Difference, name, before, after)
BOLTZLAB_TO_JSON(MovedClaim, id, statement, verdict, grade)
BOLTZLAB_TO_JSON(ColumnChange, column, rows, row, before, after, size)
BOLTZLAB_TO_JSON(TableDiff, table, means, rows_in_both, rows_removed, rows_added, columns_removed,
                 columns_added, renamed, changes)
// NOLINTEND(readability-identifier-naming)

std::string ToJson(const RunDiff& diff) {
  const nlohmann::json json = {{"format", "boltzlab-diff"},
                               {"version", 1},
                               {"before", diff.before},
                               {"after", diff.after},
                               {"run", diff.run},
                               {"settings", diff.settings},
                               {"claims",
                                {{"in_both", diff.claims_in_both},
                                 {"moved", diff.claims},
                                 {"removed", diff.claims_removed},
                                 {"added", diff.claims_added}}},
                               {"tables",
                                {{"in_both", diff.tables_in_both},
                                 {"changed", diff.tables},
                                 {"removed", diff.tables_removed},
                                 {"added", diff.tables_added}}},
                               {"time",
                                {{"totals", diff.totals},
                                 {"experiments", diff.experiments},
                                 {"kernels", diff.kernels},
                                 {"tasks", diff.tasks},
                                 {"cautions", diff.cautions}}},
                               {"memory", diff.memory}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace boltzlab
