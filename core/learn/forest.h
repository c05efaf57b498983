// Machines that are sparse enough to fit exactly at any size. Where columns are near copies of each
// other, Gibbs chains cannot weigh the modes, and these are the only ones that predict well.
#ifndef BOLTZLAB_CORE_LEARN_FOREST_H_
#define BOLTZLAB_CORE_LEARN_FOREST_H_

#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// The tree of Chow and Liu (1968), without the edges that gain under a nat over all rows. Its
// parameters are those of the pairs' tables, slightly smoothed.
BoltzmannMachine ChowLiuForest(const Context& context, const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_FOREST_H_
