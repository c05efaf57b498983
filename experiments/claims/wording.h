// Sentences about judged claims. Each is chosen by the result, so none can outlive it.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_WORDING_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_WORDING_H_

#include <span>
#include <string>
#include <vector>

#include "experiments/claims/judge.h"

namespace boltzlab {

// Where it holds, what decides it, or what would.
std::string Finding(const Judgement& claim);

// One sentence for each central claim of `paper`, and one on its other claims if that makes at most
// four. Empty if the run has no claim of that paper.
std::vector<std::string> Conclusion(const Paper& paper, std::span<const Judgement> claims);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_WORDING_H_
