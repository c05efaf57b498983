// What hidden units add to the log odds of a visible one, given the rest of its row: the inner loop
// of the pseudo-likelihood of a machine with a hidden layer.
#ifndef BOLTZLAB_CORE_KERNELS_FLIP_ODDS_H_
#define BOLTZLAB_CORE_KERNELS_FLIP_ODDS_H_

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// With e = factors[j][i], the exponential of the weight between hidden unit j and visible unit i,
// and p = sigmoid(hidden_fields[r][j]), adds to odds[r][i] the sum over j of
//
//   ln(1 - p + p e) if the cell is 0, and -ln(1 - p + p / e) if it is 1.
//
// The vector code levels off where 16 units in a row add more than 85 in size.
void AddHiddenOdds(const Kernels& kernels, BitRows states, const Padded<float>& hidden_fields,
                   const Padded<float>& factors, Padded<float>& odds);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_FLIP_ODDS_H_
