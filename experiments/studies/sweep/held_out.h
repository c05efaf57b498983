// What cross-validation may score. The paper does not say.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HELD_OUT_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HELD_OUT_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/coordinates.h"

namespace boltzlab::sweep {

// "likelihood" is ln p of a row. The others judge p(cell | the row's other cells) over its cells:
// "pseudo-likelihood" by its log, and "reconstruction" by its squared error.
std::vector<std::string> HeldOutScores();

// The total over `states`; higher is better.
double HeldOutScore(std::string_view score, const StateTable& log_p,
                    std::span<const uint32_t> states);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_HELD_OUT_H_
