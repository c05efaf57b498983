// An update rule that needs no rate. It takes the centred gradient (Montavon and Mueller, 2012),
// which is that of the weights when each unit is measured from its mean, and scales each
// parameter's step as Adam does (Kingma and Ba, 2015). The rate follows how far the steps move the
// distribution, so that weighted chains can keep up.
#ifndef BOLTZLAB_CORE_LEARN_CENTRED_ADAM_H_
#define BOLTZLAB_CORE_LEARN_CENTRED_ADAM_H_

#include <cstddef>
#include <vector>

#include "core/data/data_table.h"
#include "core/kernels/centred_step.h"
#include "core/learn/fit_options.h"
#include "core/learn/split_machine.h"

namespace boltzlab {

struct CentredAdamOptions {
  // The length that a step aims at: the standard deviation of the change in ln p, in nats.
  double step_length = 0.3;
  double first_rate = 0.002;
  double largest_rate = 0.05;
  double scale = 1;  // Multiplies those three.
  // That of TrainingOptions. It would hold new hidden units at 0, so at full scale it rises over
  // this share of the steps.
  double hidden_threshold = 0;
  double rising_share = 0.25;
  // Each step multiplies the rate by this power of the length aimed at over the last one.
  double rate_gain = 0.1;
  // Steps are at full length for this share of them, and then fall along a parabola to the last.
  double held_share = 0.2;
  double last_length_share = 0.02;
  // The shares of a step in the running means of the gradients, their squares and the hidden units.
  double gradient_share = 0.015;
  double square_share = 0.01;
  double mean_share = 0.1;
  size_t rows_for_means = 64;  // Of each batch.
};

class CentredAdam {
 public:
  // For a fit of so many `steps`. The penalties are as in FitOptions. `model` must outlive it.
  CentredAdam(SplitMachine& model, const Observations& data, double l2, EdgePenalty edge_penalty,
              size_t steps, const CentredAdamOptions& options = {});

  // Moves the model's parameters by the difference of the statistics of the two batches.
  void Step(StateBatch& rows, StateBatch& chains);
  // Takes note of the length of the last step.
  void AdaptRate(double length);

 private:
  // What the schedule multiplies the present step by.
  double ScheduledShare() const;
  void FollowHiddenMeans(const StateBatch& rows);
  void StepLateral(const StepRule& rule);
  void StepBiases(const StepRule& rule, SplitMachine::Part part, CentredLayer& layer);

  SplitMachine& model_;
  CentredAdamOptions options_;
  double l2_;
  EdgePenalty edge_penalty_;
  size_t visible_;
  double rows_;
  double steps_;
  double taken_ = 0;
  double rate_ = options_.first_rate;
  CentredLayer sampled_;
  CentredLayer summed_;
  std::vector<float> variances_;  // Of the summed units' means over the rows, for the threshold.
  SplitMachine::Parts gradient_;
  // The running means of the gradient and of its squares. Those of the lateral edges are one row.
  SplitMachine::Parts means_;
  SplitMachine::Parts squares_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CENTRED_ADAM_H_
