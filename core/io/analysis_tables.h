// The results of core/analyze as tables. docs/analysis.md explains the columns.
#ifndef BOLTZLAB_CORE_IO_ANALYSIS_TABLES_H_
#define BOLTZLAB_CORE_IO_ANALYSIS_TABLES_H_

#include <span>

#include "core/io/model_file.h"
#include "core/io/result_table.h"
#include "core/model/centralities.h"
#include "core/model/comparison.h"
#include "core/model/stability.h"
#include "core/model/uncertainty.h"

namespace boltzlab {

ResultTable CentralityTable(std::span<const Variable> variables, const Centralities& indices);

ResultTable PairIntervalTable(std::span<const Variable> variables, const Uncertainty& uncertainty);
ResultTable CentralityIntervalTable(std::span<const Variable> variables,
                                    const Uncertainty& uncertainty);
// Variables, unlike edges, leave b1 and b2 empty.
ResultTable DifferenceTable(const NamedModel& model, std::span<const DifferenceTests> differences);
// The edges that each resample has. Resamples count from 1.
ResultTable DrawTable(std::span<const Variable> variables, std::span<const BoltzmannMachine> draws);

ResultTable CsTable(const Stability& stability);
ResultTable StabilityLevelTable(const Stability& stability);

ResultTable GroupTable(const GroupComparison& comparison);
ResultTable OverallTestTable(const GroupComparison& comparison);
// These two have a column in_LABEL for each group.
ResultTable EdgeTestTable(std::span<const Variable> variables, const GroupComparison& comparison);
ResultTable CentralityTestTable(std::span<const Variable> variables,
                                const GroupComparison& comparison);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_ANALYSIS_TABLES_H_
