#include "experiments/studies/sweep/held_out.h"

#include "core/base/math.h"

namespace boltzlab::sweep {

std::vector<std::string> HeldOutScores() {
  return {"likelihood", "pseudo-likelihood", "reconstruction"};
}

double HeldOutScore(std::string_view score, const StateTable& log_p,
                    std::span<const uint32_t> states) {
  double total = 0;
  if (score == "likelihood") {
    for (const uint32_t state : states) total += log_p[state];
    return total;
  }
  const bool squared = score == "reconstruction";
  for (const uint32_t state : states) {
    for (uint32_t cell = 1; cell < log_p.size(); cell *= 2) {
      const double log_odds_against = log_p[state ^ cell] - log_p[state];
      total -= squared ? Square(Sigmoid(log_odds_against)) : Softplus(log_odds_against);
    }
  }
  return total;
}

}  // namespace boltzlab::sweep
