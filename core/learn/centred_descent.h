// Persistent contrastive divergence that needs no rate: the gradient is centred, each parameter's
// step is scaled by its own noise, and the last iterates are averaged. Missing cells are drawn anew
// whenever their row comes up.
#ifndef BOLTZLAB_CORE_LEARN_CENTRED_DESCENT_H_
#define BOLTZLAB_CORE_LEARN_CENTRED_DESCENT_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/two_layers.h"

namespace boltzlab {

// On the mean log-likelihood.
struct DescentPenalty {
  double l2 = 0;       // As in FitOptions, on the weights between the layers,
  double edge_l2 = 0;  // and on the edges among the variables.
  // If positive, an edge stays near 0 unless its pair's count is off by so many standard errors.
  // The pull fades as the weight grows, so that strong edges are hardly shrunk.
  double edge_threshold = 0;
};

struct DescentLeg {
  size_t steps = 0;
  DescentPenalty penalty;
  // Multiples of the usual rate, between which it moves linearly.
  double first_pace = 1;
  double last_pace = 0.05;
};

// A value: copy it to try several ways on from one point.
class CentredDescent {
 public:
  static constexpr size_t kBatch = 128;  // Rows in a step, and chains.

  // `data` must outlive it and its copies.
  CentredDescent(const Observations& data, TwoLayers start);

  // The model becomes the mean of the leg's last iterates.
  void Run(const Context& context, const DescentLeg& leg, Rng rng);
  // Drops the edges that the threshold has held at 0, and adds up to `most` of the pairs whose
  // counts in the last leg's chains are off by more than it.
  void Rewire(const Context& context, double edge_threshold, size_t most, Rng rng);
  // What each takes on a Zen 3 core, by a count of its work.
  double StepSeconds(size_t hidden, size_t edges) const;
  double StepSeconds() const { return StepSeconds(model_.hidden(), model_.edges.size()); }
  double RewireSeconds() const;

  const BitMatrix& visited() const { return visited_; }
  TwoLayers& model() { return model_; }
  const TwoLayers& model() const { return model_; }

 private:
  class Stepper;

  const BitMatrix& rows() const { return data_->complete() ? data_->values : filled_; }
  size_t VisitsWanted() const;
  // The standard error of a pair's share of the rows, and no less than one row's.
  double PairError(Edge pair) const;

  const Observations* data_;
  double rows_;                // Effective ones.
  std::vector<double> means_;  // Of the columns, and never 0 or 1.
  TwoLayers model_;
  BitMatrix filled_;  // The rows with their last draws, if any cell is missing.
  BitMatrix chains_;
  BitMatrix visited_;  // By the chains, late in the last leg.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CENTRED_DESCENT_H_
