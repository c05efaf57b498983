// Beyond the paper: every selector of edges on models whose graph is known, on independent columns,
// and on real data, beside the node-wise lasso that is the field's standard.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_SELECTION_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_SELECTION_H_

#include <vector>

#include "experiments/studies/study.h"

namespace boltzlab::selection {

Study MakeStudy();

// Each of its three tables, and the tasks that make it.
TableSchema KnownGraphsSchema();
void PlanKnownGraphs(const Settings& settings, Plan& plan);
TableSchema IndependenceSchema();
void PlanIndependence(const Settings& settings, Plan& plan);
TableSchema RealDataSchema();
void PlanRealData(const Settings& settings, DataCatalog& catalog, Plan& plan);

std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);

}  // namespace boltzlab::selection

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_SELECTION_H_
