// Exact maximum likelihood. There is one objective, whose expectations come either from a table of
// all states or, for a graph of small treewidth, from a junction tree, and L-BFGS climbs it. With
// hidden units or missing cells the maximum is a local one. Over a table and without hidden units
// the Hessian costs no more than the gradient, so there Newton's method takes over.
#ifndef BOLTZLAB_CORE_LEARN_EXACT_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_EXACT_LIKELIHOOD_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "core/geometry/coordinates.h"
#include "core/learn/learner.h"

namespace boltzlab {

struct ExactOptions {
  // Maximises the mean log-likelihood less l2 / 2 times the sum of the squared weights.
  double l2 = 0;
  size_t max_iterations = 2000;
  StepWatcher on_step;
};

// Starts from the parameters that `machine` has. `data` is a distribution over the visible states.
FitSummary FitExact(const Context& context, const StateTable& data, const ExactOptions& options,
                    BoltzmannMachine& machine);

// Gives `machine` the first and second moments in `eta`, a table over all of its units. It saves a
// transform when many machines are fitted to one sample.
FitSummary FitMoments(const Kernels& kernels, const StateTable& eta, const ExactOptions& options,
                      BoltzmannMachine& machine);

// The objective, for the edges of one machine.
struct ExactLikelihood {
  // Nothing if `passes` evaluations are not Affordable.
  static std::optional<ExactLikelihood> ByElimination(const BoltzmannMachine& machine,
                                                      const Observations& data, double passes);

  // Starts from the parameters that `machine` has.
  FitSummary Maximise(const Context& context, const ExactOptions& options,
                      BoltzmannMachine& machine) const;

  // Returns the mean log-likelihood, and writes the means of what each parameter multiplies.
  std::function<double(const Context& context, std::span<const double> parameters,
                       std::span<double> of_data, std::span<double> of_model)>
      evaluate;
  double rows = 0;  // The more there are, the nearer to the maximum the fit ends.
  bool reports_progress = false;
};

// What a fit spends of the budget, in passes over its tables.
inline constexpr double kPassesOfAFit = 32;

// Of one pass over all visible states. With hidden units it takes several for each.
double EnumerationCost(const BoltzmannMachine& machine);

// The cheaper of the two ways to fit rows of data.
class ExactFit {
 public:
  // Elimination is considered if it is Affordable for `passes`.
  ExactFit(const BoltzmannMachine& machine, const Observations& data,
           double passes = kPassesOfAFit);

  bool affordable() const { return affordable_; }
  // Whether its tables fit in memory, however long it takes.
  bool possible() const { return possible_; }

  // A deep machine starts from its parameters, and any other from random hidden weights.
  FitSummary Run(const Context& context, const LearningTask& task, BoltzmannMachine& machine) const;

 private:
  std::optional<ExactLikelihood> elimination_;  // Empty if the fit enumerates all states.
  bool affordable_ = true;
  bool possible_ = true;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_EXACT_LIKELIHOOD_H_
