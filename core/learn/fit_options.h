// What a person may ask of a fit, with the defaults. workflow/fit_options.h gives each member its
// help and range, and each learner and selector lists those that it reads.
#ifndef BOLTZLAB_CORE_LEARN_FIT_OPTIONS_H_
#define BOLTZLAB_CORE_LEARN_FIT_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/data/edge.h"

namespace boltzlab {

class BoltzmannMachine;
struct Observations;

// What the selector "auto" found on held-out rows; see select/density.h.
struct DensityChoice {
  bool dense = false;
  double l2 = 0;  // The penalty at which the dense model predicted best.
  // Of that model over the sparse one, in nats a row. None if no rows had to be held out.
  std::optional<double> gain;
  double gain_error = 0;
  uint64_t hidden = 0;  // The units of the dense model.
};

// The penalty on the edges among the variables, where it is not that of the other weights.
struct EdgePenalty {
  double l2 = 0;
  // If positive, an edge stays near 0 unless its pair's count is off by so many standard errors,
  // which penalty.h defines. The pull fades as 1 / (1 + |weight|), so strong edges hardly shrink.
  double threshold = 0;
};

// Sees a machine on the way of learning, with an estimate of its ln Z if the learner has one. A
// learner that works in phases may count the steps of each from 0.
using StepWatcher =
    std::function<void(size_t step, const BoltzmannMachine& machine, std::optional<double> log_z)>;
// The steps that a learner shows: the first eight, and then four for each doubling.
constexpr bool IsWatched(size_t step) { return step < 8 || (step % 2 == 0 && IsWatched(step / 2)); }

struct FitOptions {
  std::string select;              // Empty for the default, which depends on `hidden`.
  std::optional<uint64_t> hidden;  // If not given, none, unless a search or "auto" finds some.
  std::string learner = "auto";
  // The fit maximises the mean log-likelihood less l2 / 2 times the sum of the squared weights.
  std::optional<double> l2;
  double alpha = 0.05;
  double gamma = 0.25;
  std::string rule = "and";
  bool refit = false;
  uint64_t folds = 5;
  uint64_t candidates = 10;
  std::optional<double> rate;
  std::optional<uint64_t> epochs;
  uint64_t batch = 64;
  uint64_t bootstrap = 0;
  uint64_t seed = 0;
  // Edges among the variables, in order, to be fitted instead of chosen ones.
  std::optional<std::vector<Edge>> graph;
  // The hidden units of a deep machine, from the layer next to the variables up.
  std::vector<uint64_t> layers;
  bool tune = false;
  std::optional<double> budget;  // Nominal CPU seconds: counted work, and no clock.
  // Rows of the same variables, for stopping and choosing. Null for none; it is not serialised.
  std::shared_ptr<const Observations> validation;
  // No person sets it. It lets refits follow the choice that was made on all rows.
  std::optional<DensityChoice> density;
  // A search sets these three. Learning goes on from the parameters of `start`, whose units are the
  // first of the new machine. Only the learner cpcd reads the penalties.
  std::shared_ptr<const BoltzmannMachine> start;
  std::optional<EdgePenalty> edge_penalty;
  std::optional<double> hidden_threshold;
  // These three never change what is learned, and a model file does not record them.
  bool curve = false;
  bool keep_when_stopped = false;  // Whether an interrupted Fit returns its best model so far.
  StepWatcher on_step;             // Fit sets it.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(select, hidden, learner, l2, alpha, gamma, rule, refit, folds, candidates, rate, epochs,
            batch, bootstrap, seed, graph, layers, tune, budget);
  }
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_FIT_OPTIONS_H_
