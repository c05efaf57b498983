// The cheaper of the two ways to maximise the likelihood exactly: over all states, or by
// elimination.
#ifndef BOLTZLAB_CORE_LEARN_EXACT_FIT_H_
#define BOLTZLAB_CORE_LEARN_EXACT_FIT_H_

#include <optional>

#include "core/learn/elimination_likelihood.h"
#include "core/learn/learner.h"

namespace boltzlab {

// What a fit spends of the budget, in passes over its tables.
inline constexpr double kPassesOfAFit = 32;

// Of one pass over all visible states. With hidden units it takes several for each.
double EnumerationCost(const BoltzmannMachine& machine);

class ExactFit {
 public:
  // Elimination is considered if it is Affordable for `passes`.
  ExactFit(const BoltzmannMachine& machine, const Observations& data,
           double passes = kPassesOfAFit);

  bool affordable() const { return affordable_; }
  bool possible() const { return possible_; }  // At any price, in a table that can be held.

  // A deep machine starts from its parameters, and any other from random hidden weights.
  FitSummary Run(const Context& context, const LearningTask& task, BoltzmannMachine& machine) const;

 private:
  std::optional<EliminationLikelihood> elimination_;  // If that is the way.
  bool affordable_ = true;
  bool possible_ = true;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_EXACT_FIT_H_
