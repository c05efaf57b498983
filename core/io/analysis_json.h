// The results of stability and compare, each as one line of JSON. docs/analysis.md lists the keys.
#ifndef BOLTZLAB_CORE_IO_ANALYSIS_JSON_H_
#define BOLTZLAB_CORE_IO_ANALYSIS_JSON_H_

#include <span>
#include <string>

#include "core/data/data_table.h"
#include "core/model/comparison.h"
#include "core/model/stability.h"

namespace boltzlab {

std::string StabilityAsJson(const Stability& stability);
std::string ComparisonAsJson(std::span<const Variable> variables,
                             const GroupComparison& comparison);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_ANALYSIS_JSON_H_
