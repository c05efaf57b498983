// Claims with given outcomes, for tests only.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_TESTING_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_TESTING_H_

#include <string>
#include <string_view>

#include "experiments/claims/claim.h"

namespace boltzlab {

// '+' holds, '-' fails, and '?' is unclear.
inline Evidence PieceThat(char outcome, std::string part = "") {
  const double mean = outcome == '+' ? 10 : outcome == '-' ? -10 : 0.5;
  return {"gain", Moments{mean, 1, 10}, Above(0), std::move(part)};
}

// One setting for each letter. The learner alternates, and the size changes halfway.
inline Claim ClaimWith(std::string_view outcomes) {
  Claim claim{.id = "X", .paper = kZhao, .role = Role::kCentral, .statement = "It gains"};
  for (size_t s = 0; s < outcomes.size(); ++s) {
    claim.trials.push_back({{{"the learner", s % 2 == 0 ? "CD" : "exact"},
                             {"the size", 2 * s < outcomes.size() ? "small" : "large"}},
                            {PieceThat(outcomes[s])}});
  }
  return claim;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_TESTING_H_
