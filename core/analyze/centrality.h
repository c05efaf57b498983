// How central each variable is in the network of a model. docs/analysis.md defines the indices.
#ifndef BOLTZLAB_CORE_ANALYZE_CENTRALITY_H_
#define BOLTZLAB_CORE_ANALYZE_CENTRALITY_H_

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/kernels/context.h"
#include "core/model/centralities.h"

namespace boltzlab {

struct CentralityResult {
  Centralities indices;
  Diagnostics diagnostics;
};

// strength, expected_influence, closeness, betweenness and expected_influence_2; with communities,
// bridge_strength and bridge_expected_influence; with `rows`, whose columns are the model's
// variables, predictability and predictability_gain. Throws InputError for hidden units.
CentralityResult MeasureCentrality(const Context& context, const NamedModel& model,
                                   const Communities& communities = {},
                                   const Observations* rows = nullptr);

// The indices that need no rows, for what repeats a fit.
Centralities CentralitiesOf(const Context& context, const BoltzmannMachine& machine,
                            const Communities& communities = {});

// Throws InputError if there are hidden units, or communities for another number of variables.
void RequireNetwork(size_t variables, size_t hidden, const Communities& communities);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_CENTRALITY_H_
