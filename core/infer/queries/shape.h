// What a pairwise model is not fitted to, and so is tested by: the number of ones in a row, and the
// correlations of triplets.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_SHAPE_H_
#define BOLTZLAB_CORE_INFER_QUERIES_SHAPE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/quantity.h"
#include "core/kernels/context.h"

namespace boltzlab {

// The share of the rows, which are complete, with 0, 1, ... ones. No error is 0.
std::vector<Quantity> RowSumShares(const Observations& rows);

// Three variables, rising. Their correlation is the mean of (a - E a)(b - E b)(c - E c).
using Triplet = std::array<uint32_t, 3>;

// All of them if there are at most 5,000, and otherwise so many at random. They are sorted.
std::vector<Triplet> ChooseTriplets(size_t variables, Rng rng);

// Each over the rows that have all three cells; nothing if there are none.
std::vector<std::optional<Quantity>> TripletCorrelations(const Context& context,
                                                         const Observations& rows,
                                                         std::span<const Triplet> triplets);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_SHAPE_H_
