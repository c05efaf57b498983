// Joint draws of the missing cells of rows, given their known ones. Unlike sampling.h's Impute,
// which takes a step within a fit, each is exact or has passed the checks of annealing.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_IMPUTATION_H_
#define BOLTZLAB_CORE_INFER_QUERIES_IMPUTATION_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/method.h"
#include "core/infer/network.h"
#include "core/infer/queries/samples.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// `count` rows that agree with the known cells of one row of `data`.
Samples SampleGiven(const Context& context, const Network& network, const Observations& data,
                    size_t row, size_t count, const InferOptions& options, Rng rng);

struct Imputations {
  BitMatrix tables;  // One under another.
  size_t annealed_rows = 0;
  std::vector<size_t> unconverged_rows;  // Rising.
};

// The rows of `data` serve as the known ones, and each gets the budget of a row.
Imputations DrawImputations(const Context& context, const BoltzmannMachine& machine,
                            const Observations& data, size_t draws, InferOptions options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_IMPUTATION_H_
