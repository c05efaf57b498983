// The probability of single units, given the known cells of each row. The unknown units fall into
// connected parts, each of which is listed, eliminated or, failing both, estimated. Rows that lack
// the same cells share those plans, and equal rows share their answer.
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

struct Conditionals {
  size_t rows = 0;
  size_t columns = 0;
  std::vector<double> values;  // Row by row.
  std::vector<double> errors;  // Their standard errors. Empty if all are exact.
  double largest_error = 0;
  size_t estimated_rows = 0;
  std::vector<size_t> unconverged_rows;  // Rising. Their errors are doubtful too.

  bool exact() const { return estimated_rows == 0; }
  bool converged() const { return unconverged_rows.empty(); }
};

// P(target = 1 | the row's known cells but the target's own), for distinct targets, visible or
// hidden. An estimate aims at an error of a quarter of the precision, which is the precision in
// even log odds. The rows of `data` serve as the known ones, and each gets the budget of a row.
Conditionals FindConditionals(const Context& context, const BoltzmannMachine& machine,
                              const Observations& data, std::span<const uint32_t> targets,
                              InferOptions options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_CONDITIONALS_H_
