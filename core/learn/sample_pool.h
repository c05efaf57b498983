// Samples of every machine that a fit has visited, which together stand for any machine near one of
// them. Each state is weighed as a draw from the mixture of all those machines (the balance
// heuristic of Veach and Guibas, 1995). So a mode that was seen once keeps its true weight, however
// small that has become, and a step that would bring it back is seen to do so.
#ifndef BOLTZLAB_CORE_LEARN_SAMPLE_POOL_H_
#define BOLTZLAB_CORE_LEARN_SAMPLE_POOL_H_

#include <span>
#include <vector>

#include "core/kernels/context.h"
#include "core/learn/state_sample.h"
#include "core/model/machine.h"

namespace boltzlab {

struct ReweightedStep {
  std::vector<double> move;  // Of the parameters.
  double effective = 0;      // The independent draws that the pool was worth at the start.
  double gain = 0;           // In nats a row, by the pool.
  bool cut_short = false;    // Whether the pool could not have followed the whole way.
};

class SamplePool {
 public:
  // The machine's edges must outlive the pool.
  explicit SamplePool(const BoltzmannMachine& machine)
      : edges_(machine.edges()), states_(BitMatrix(0, machine.units()), edges_) {}

  // `states` are draws of all units from the machine with these parameters and this ln Z. They
  // may have `weights`, of about 1 on average.
  void Add(const Context& context, const BitMatrix& states, std::span<const double> parameters,
           double log_z, std::span<const double> weights = {});

  const StateSample& states() const { return states_; }
  // Of each state, for the machine with these parameters. Their exponentials sum to about its Z.
  std::vector<double> LogWeights(const Context& context, std::span<const double> parameters) const;

  // One step of Monte Carlo maximum likelihood (Geyer and Thompson, 1992), towards the moments
  // `target` less the pull of `l2`. The reweighted states give a concave likelihood with all of its
  // curvature, which L-BFGS climbs for as long as the weights stay even. `reach`, from 0 to 1,
  // shortens the longest step that is allowed.
  ReweightedStep PlanStep(const Context& context, const BoltzmannMachine& machine,
                          std::span<const double> target, double l2, double reach) const;

 private:
  struct Source {
    std::vector<double> parameters;
    double offset = 0;  // ln of its number of draws, less its ln Z.
  };

  std::span<const Edge> edges_;
  StateSample states_;
  std::vector<Source> sources_;
  std::vector<double> log_densities_;  // ln of how often each state was to be expected.
  std::vector<double> log_weights_;    // Those that the states came with.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_SAMPLE_POOL_H_
