// Sentences about judged claims. Each is chosen by the result, so none can outlive it.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_WORDING_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_WORDING_H_

#include <string>
#include <vector>

#include "experiments/claims/judge.h"

namespace boltzlab {

// "a, b and c", or "N = 1, 2 and 3".
std::string PartsInWords(std::vector<std::string> parts);

// Where it holds, what decides it, or what would.
std::string Finding(const Judgement& claim);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_WORDING_H_
