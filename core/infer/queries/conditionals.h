// The probability of single units, given the known cells of each row.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_CONDITIONALS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_CONDITIONALS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/method.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct Conditionals : EstimatedRows {
  size_t rows = 0;
  size_t columns = 0;
  std::vector<double> values;  // Row by row.
  std::vector<double> errors;  // Their standard errors. Empty if all are exact.
  double largest_error = 0;
};

// As ConditionedModel::Conditionals for each row. The targets are distinct, and visible or hidden.
Conditionals FindConditionals(const Context& context, const BoltzmannMachine& machine,
                              const Observations& data, std::span<const uint32_t> targets,
                              InferOptions options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_CONDITIONALS_H_
