// The search of `fit --tune`: successive halving (Jamieson and Talwalkar, 2016) over candidates,
// each of which is an ordinary FitOptions. In a round, every candidate that is left learns on from
// its last fit for an equal share of the time, and those that predict validation rows best stay.
// The budget is in nominal CPU seconds, which count work and read no clock, so a seed gives one
// model on any number of threads.
#ifndef BOLTZLAB_CORE_WORKFLOW_TUNE_H_
#define BOLTZLAB_CORE_WORKFLOW_TUNE_H_

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/learner.h"

namespace boltzlab {

struct TuningOptions {
  // The default budget is this times the root of the number of cells, within these limits.
  double seconds_for_root_of_cells = 0.12;
  double least_budget = 1;
  double most_budget = 600;
  // Without validation rows, one fold is held out, or a smaller part if that has enough rows.
  size_t fewest_rows = 10;
  size_t folds = 5;
  size_t enough_held_out = 5000;

  // Shares of the budget. The rounds split the rest evenly.
  double verification_reserve = 0.1;
  double all_rows_share = 0.35;  // For the winner to learn from the held-out rows too.
  size_t reduction = 3;          // One candidate in so many stays after a round.

  // What annealing may take to score a trial, and to verify a leader: a share of the budget, or
  // else the fewest sweeps. It aims at this error in nats, times the root of the number of
  // variables.
  double scoring_share = 0.003;
  double fewest_sweeps_to_score = 20'000;
  double verification_share = 0.05;
  double fewest_sweeps_to_verify = 200'000;
  double precision = 0.001;
  size_t most_verifications = 4;

  // The largest machine has a power of two of hidden units, within these limits. A budget must pay
  // for showing it so many rows.
  size_t fewest_hidden = 8;
  size_t most_hidden = 512;
  size_t hidden_for_variable = 8;
  double rows_for_hidden = 4;
  double least_rows_shown = 3e6;
  size_t hidden_at_any_budget = 32;
  size_t smaller_machine = 4;  // Another has so many times fewer hidden units.
  size_t top_units = 4;        // Of a deep machine: so few that a row's likelihood is exact.
  // The penalties that are tried: l2 times the number of rows, and a share of the usual threshold.
  struct Prior {
    double precision = 0;
    double threshold_share = 0;
  };
  std::vector<Prior> priors = {{10, 0.2}, {1, 0.7}, {0.3, 0.25}};
  double weak_precision = 0.1;  // For the edges of a forest, and those that are grafted.
  // A forest gets as many hidden units as the budget can fit exactly for so many iterations.
  size_t most_exact_hidden = 10;
  double exact_iterations = 1000;
  std::vector<Prior> forest_priors = {{0.5}, {0.1}};
  // The edge thresholds with and without hidden units, over the root of ln(variables + 2). The
  // largest of a variable's chance errors grows as that root.
  double threshold_with_hidden = 0.8;
  double threshold_alone = 0.5;
  size_t grafted_for_variable = 4;  // The most edges that a round adds.
};

inline constexpr std::array kFamilies = {"independent", "pairwise", "rbm", "vrbm", "deep"};

// One candidate after one round.
struct TuningTrial {
  BoltzmannMachine machine;
  std::string settings;  // In words.
  double l2 = 0;
  double seconds = 0;  // Nominal ones, since the candidate's first round.
  // The mean log-likelihood of the validation rows. It is verified if it is exact, or from an
  // annealing that converged, and then has that annealing's error taken off.
  double likelihood = 0;
  bool verified = false;

  size_t edges() const;  // Among the variables.
  std::string_view family() const;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(machine, settings, l2, seconds, likelihood, verified);
  }
};

struct Tuning {
  std::vector<TuningTrial> trials;  // Empty if there was no search.
  size_t best = 0;                  // It is verified, unless no trial is.
  double budget = 0;                // Both in nominal CPU seconds.
  double spent = 0;
  size_t validation_rows = 0;
  // Whether those were taken from the data. The best trial has then gone on to learn from them,
  // and is kept as it was only if the result could not be verified.
  bool held_out = false;
  bool from_all_rows = false;

  // Null if the family has no trial.
  const TuningTrial* BestOf(std::string_view family) const;
};

struct Tuned {
  Learned fit;
  Tuning tuning;
};

double UsualBudget(size_t rows, size_t columns, const TuningOptions& rules = {});

// Whatever the options fix holds for every candidate. It holds rows out unless they have validation
// rows, and throws InputError if there are too few for that.
Tuned Search(const Context& context, const Observations& table, const FitOptions& options, Rng rng,
             const TuningOptions& rules = {});

// The nominal seconds of one sweep of annealing, for one chain.
double SweepSeconds(const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_TUNE_H_
