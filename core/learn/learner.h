// The table of learners: the ways to find the parameters of a machine whose edges are given. Each
// is one file in methods/ and one line in learner.cc. Help, validation and tests walk the table.
#ifndef BOLTZLAB_CORE_LEARN_LEARNER_H_
#define BOLTZLAB_CORE_LEARN_LEARNER_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/learn/moment_check.h"
#include "core/learn/pretraining.h"
#include "core/model/machine.h"

namespace boltzlab {

// The standard deviation of the default normal prior on a weight. An odds ratio of 400 is two of
// these from zero, so it moves no estimate that the data supports, and keeps those finite that
// separation would not.
inline constexpr double kWeightPriorSd = 3;

// The aim is the likelihood of the known cells, which is sound if whether a cell is missing depends
// only on cells that are known.
struct LearningTask {
  const Observations& data;
  const FitOptions& options;
  double l2 = 0;  // That of the options, or else of the default prior.
  Rng rng;
  double hidden_threshold = 0;  // Likewise. Only cpcd reads it.
};

struct LearnSummary : FitSummary {
  std::optional<MomentCheck> check;  // If the learner's own last act was that check.
  TrainedChains chains;
};

struct Learner {
  std::string_view name;
  std::string_view title;
  std::vector<std::string_view> options;  // Those that it reads, besides l2.
  bool by_likelihood = false;             // Whether it ends on the likelihood's own gradient.
  // Whether it would match the data's moments if it ran to its end. If not, its check is
  // information, and no failure.
  bool aims_at_moments = by_likelihood;
  bool stops_early = false;  // Whether it keeps the step that predicts validation rows best.
  // Why it cannot fit a machine with these units and edges to the data; empty, or null, if it can.
  std::string (*obstacle)(const BoltzmannMachine& machine, const Observations& data) = nullptr;
  // Starts from independent variables, with small random weights to the hidden units. A deep
  // machine comes pre-trained, and with the option `start` any machine comes with its parameters.
  LearnSummary (*fit)(const Context& context, const LearningTask& task,
                      BoltzmannMachine& machine) = nullptr;
};

std::span<const Learner> Learners();

// The one that the options name. For "auto": exact likelihood where that is affordable, and else
// its Monte Carlo estimate or, with hidden units, centred persistent CD.
const Learner& LearnerFor(const FitOptions& options, const BoltzmannMachine& machine,
                          const Observations& data);
// Throws InputError if the learner cannot fit such a machine.
void CheckObstacle(const Learner& learner, const BoltzmannMachine& machine,
                   const Observations& data);
// Throws InputError if a fit with so many edges among the variables would not fit in memory.
void RequireMemoryToLearn(size_t variables, size_t edges, const FitOptions& options);
// For fits that only serve a choice, and need not be finished: "auto" settles for pseudo-likelihood
// or persistent CD unless `largest` is small enough to enumerate.
FitOptions WithQuickLearner(FitOptions options, const BoltzmannMachine& largest);

struct Learned {
  BoltzmannMachine machine;
  LearnSummary summary;
  const Learner* learner = nullptr;  // Null if none ran.
  // The penalties that it learned under. The last two are those of cpcd.
  double l2 = 0;
  double hidden_threshold = 0;
  std::optional<EdgePenalty> edge_penalty;
};

// What an interrupted fit throws. A learner leaves its best parameters so far in its machine.
struct InterruptedFit : Interrupted {
  explicit InterruptedFit(Learned fit) : so_far(std::make_shared<Learned>(std::move(fit))) {}

  std::shared_ptr<Learned> so_far;
};

// A machine with so many variables, and the hidden units of `like`.
BoltzmannMachine WithUnitsOf(const BoltzmannMachine& like, size_t variables,
                             std::span<const Edge> edges);

// The untrained machine that the options ask for, with `options.hidden` units or `options.layers`.
// `edges` are those among the visible units.
BoltzmannMachine UntrainedFor(const FitOptions& options, const Observations& data,
                              std::span<const Edge> edges, Rng rng);

// Builds that machine, and trains it. `choose_layer_edges` thins the edges between the layers of a
// deep machine, which are otherwise all kept.
Learned Learn(const Context& context, const Observations& data, std::span<const Edge> edges,
              const FitOptions& options, Rng rng, const EdgeChooser& choose_layer_edges = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_LEARNER_H_
