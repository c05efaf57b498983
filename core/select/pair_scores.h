// The scores of confidence.h as the selectors use them, on rows that may lack cells.
#ifndef BOLTZLAB_CORE_SELECT_PAIR_SCORES_H_
#define BOLTZLAB_CORE_SELECT_PAIR_SCORES_H_

#include <vector>

#include "core/data/data_table.h"
#include "core/data/weighted_pairs.h"
#include "core/kernels/kernels.h"
#include "core/select/confidence.h"

namespace boltzlab {

// Its statistic is divided by the design effect of the weights and the clusters.
EdgeScore ScorePair(const WeightedPairs& tables, Edge pair);
// Every pair of columns, in the order of AllEdges.
std::vector<EdgeScore> ScorePairs(const WeightedPairs& tables);

// On complete data this is ScorePairs. Otherwise a pair is listed only if both of its variables
// vary in the rows that have both. Its confidence is its statistic over all rows, so that a pair
// seen a few times does not outrank one seen often. And as its share of those rows falls to a half,
// its statistic falls to the likelihood ratio, if that is less: in a small table Wald's statistic
// takes one meeting of two rare values for proof.
std::vector<EdgeScore> ScoreKnownPairs(const Kernels& kernels, const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_PAIR_SCORES_H_
