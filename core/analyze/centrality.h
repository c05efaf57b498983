// How central each variable is in the network of a model. docs/analysis.md defines the indices.
#ifndef BOLTZLAB_CORE_ANALYZE_CENTRALITY_H_
#define BOLTZLAB_CORE_ANALYZE_CENTRALITY_H_

#include <map>
#include <string>
#include <vector>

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

// The two halves of those: the sums over a variable's edges, and closeness and betweenness, for
// which an edge has the length 1 / |weight|. As in qgraph, closeness is NaN outside the largest
// component, the first of equal components is taken, and it is 0 for all if there is no edge.
using IndicesByName = std::map<std::string, std::vector<double>>;
IndicesByName SumIndices(const BoltzmannMachine& machine, const Communities& communities);
IndicesByName PathIndices(const Context& context, const BoltzmannMachine& machine);

// If the fit that the model records gives this model again on `rows`, they are its own, and each
// tenth is predicted by a fit to the rest. Other rows are predicted by the model itself. A
// diagnostic says which it was. A variable that no row has gets NaN.
void AddPredictability(const Context& context, const NamedModel& model, const Observations& rows,
                       CentralityResult& result);

// Throws InputError if there are hidden units, or communities for another number of variables.
void RequireNetwork(size_t variables, size_t hidden, const Communities& communities);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_CENTRALITY_H_
