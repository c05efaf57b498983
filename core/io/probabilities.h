// Cells between 0 and 1, such as grey pixels, as the probability that a variable is 1.
#ifndef BOLTZLAB_CORE_IO_PROBABILITIES_H_
#define BOLTZLAB_CORE_IO_PROBABILITIES_H_

#include "core/io/raw_table.h"

namespace boltzlab {

// If the table's fractions are probabilities, it completes those of each column that has any, and
// makes the column one of 0 and 1 for the rest of the reading. Otherwise it forgets them.
void TakeProbabilities(RawTable& table);

// So many copies of the rows, one under another, in which each cell is drawn by its probability.
// The copies of a cell hold as near its expected number of ones as they can.
Observations DrawnCopies(const Observations& cells, const Probabilities& probabilities,
                         size_t copies, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_PROBABILITIES_H_
