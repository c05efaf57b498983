// An update rule that needs no rate. It takes the centred gradient (Montavon and Mueller, 2012),
// which is that of the weights when each unit is measured from its mean, and scales each
// parameter's step as Adam does (Kingma and Ba, 2015). The rate follows how far the steps move the
// distribution, so that weighted chains can keep up.
#ifndef BOLTZLAB_CORE_LEARN_CENTRED_ADAM_H_
#define BOLTZLAB_CORE_LEARN_CENTRED_ADAM_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/learn/fit_options.h"
#include "core/model/machine.h"

namespace boltzlab {

struct CentredAdamOptions {
  // The length that a step aims at: the standard deviation of the change in ln p, in nats.
  double step_length = 0.3;
  double first_rate = 0.002;
  double largest_rate = 0.05;
  // Each step multiplies the rate by this power of the length aimed at over the last one.
  double rate_gain = 0.1;
  // Steps are at full length for this share of them, and then fall along a parabola to the last.
  double held_share = 0.4;
  double last_length_share = 0.02;
  // The shares of a step in the running means of the gradients, their squares and the hidden units.
  double gradient_share = 0.03;
  double square_share = 0.01;
  double mean_share = 0.1;
};

class CentredAdam {
 public:
  // For a fit of so many `steps`. The penalties are as in FitOptions.
  CentredAdam(const BoltzmannMachine& machine, const Observations& data, double l2,
              EdgePenalty edge_penalty, size_t steps, const CentredAdamOptions& options = {});

  // `gradient` is that of the mean log-likelihood, and `hidden_means` are those given the data.
  void Step(std::span<const double> gradient, std::span<const double> hidden_means,
            BoltzmannMachine& machine);
  // Takes note of the length of the last step.
  void AdaptRate(double length);

 private:
  // What the schedule multiplies the present step by.
  double ScheduledShare() const;

  CentredAdamOptions options_;
  double l2_;
  EdgePenalty edge_penalty_;
  double rows_;
  double steps_;
  double taken_ = 0;
  double rate_ = options_.first_rate;
  std::vector<double> means_;   // Of each unit.
  std::vector<double> scales_;  // Of each unit. Those of an edge's two ends multiply its rate.
  std::vector<float> gradients_;
  std::vector<float> squares_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CENTRED_ADAM_H_
