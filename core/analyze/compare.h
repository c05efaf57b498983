// Whether groups of rows share one network: the permutation tests of van Borkulo et al. (2023), for
// any number of groups, and by default of the weights alone. docs/analysis.md has the statistics,
// and their level and power.
#ifndef BOLTZLAB_CORE_ANALYZE_COMPARE_H_
#define BOLTZLAB_CORE_ANALYZE_COMPARE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/analyze/groups.h"
#include "core/base/option.h"
#include "core/model/centralities.h"
#include "core/model/comparison.h"
#include "core/workflow/fit.h"

namespace boltzlab {

struct CompareOptions {
  uint64_t permutations = 1000;
  // What the groups share if the null hypothesis holds: "weights", or everything with "groups".
  std::string null = "weights";
};

// They point into `options`.
std::vector<Option> Declare(CompareOptions& options);

struct CompareResult {
  std::vector<FitResult> fits;  // Of each group.
  GroupComparison comparison;
  Diagnostics diagnostics;  // Those of the fits included, with their group as the place.
};

// Repeats the whole fit of every group in each permutation. Throws InputError for unusable options,
// hidden units, or groups that cannot be compared.
CompareResult CompareGroups(const Context& context, const DataTable& data,
                            const GroupLabels& grouping, const FitOptions& fit,
                            CompareOptions options, const Communities& communities = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_COMPARE_H_
