// Rows sorted into the groups of a comparison.
#ifndef BOLTZLAB_CORE_ANALYZE_GROUPS_H_
#define BOLTZLAB_CORE_ANALYZE_GROUPS_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"

namespace boltzlab {

inline constexpr size_t kMaxGroups = 100;

// A label for each row; an empty one is missing.
struct GroupLabels {
  std::vector<std::string> by;
  std::vector<std::string> paired;  // Whose row it is; no labels at all if rows are not paired.
};

// For a table whose row r is a copy of row source_rows[r], as after ApplyWeights. The second copies
// of a person's rows are those of a second person.
GroupLabels ForCopiedRows(const GroupLabels& grouping, std::span<const size_t> source_rows);

// The rows of each group. If they are paired, those at one position are of one person.
using GroupRows = std::vector<std::vector<size_t>>;

struct Groups {
  std::vector<std::string> labels;  // Sorted; numbers by their value.
  GroupRows rows;
  bool paired = false;
};

// Leaves out, with a warning, the rows that lack a label or a partner. Throws InputError unless
// that leaves two or more groups, each of two or more rows.
Groups FormGroups(const Observations& data, const GroupLabels& grouping, Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_GROUPS_H_
