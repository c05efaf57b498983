// A description as tables. Each figure has its standard error beside it, and one that cannot be
// estimated is NaN.
#ifndef BOLTZLAB_CORE_WORKFLOW_DESCRIPTION_TABLES_H_
#define BOLTZLAB_CORE_WORKFLOW_DESCRIPTION_TABLES_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/result_table.h"
#include "core/workflow/describe.h"

namespace boltzlab {

struct NamedFigure {
  std::string key;
  std::optional<Quantity> figure;  // Nothing if it cannot be estimated.
};

// The entropies and the multi-information: the model's, and then the data's with the share.
std::vector<NamedFigure> HeadlineFigures(const Description& description);

ResultTable InformationTable(const Description& description);
ResultTable RowSumTable(const Description& description);
// Without data, it has no rows.
ResultTable TripletTable(std::span<const Variable> variables, const Description& description);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_DESCRIPTION_TABLES_H_
