// Edges that are chosen between the stages of a fit, by what the model so far gets wrong: grafting
// (Perkins, Lacker and Theiler, 2003). Beside hidden units, it finds the dependence that they miss.
#ifndef BOLTZLAB_CORE_SELECT_GRAFTING_H_
#define BOLTZLAB_CORE_SELECT_GRAFTING_H_

#include <cstddef>
#include <vector>

#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/learner.h"

namespace boltzlab {

// The edges among the variables of `fit`, without those that its sparsity penalty has held at 0,
// and with up to `most` of the pairs whose covariance in its samples is more than `threshold`
// standard errors from the data's. A fit without samples stands for independent variables.
std::vector<Edge> GraftedEdges(const Context& context, const Observations& data, const Learned& fit,
                               double threshold, size_t most);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_GRAFTING_H_
