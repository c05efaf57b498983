#include "core/workflow/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/registry.h"
#include "core/data/clusters.h"
#include "core/data/folds.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/weights.h"
#include "core/kernels/memory.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/penalty.h"
#include "core/select/grafting.h"
#include "core/select/selector.h"
#include "core/workflow/fit.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

// What a pass over the rows takes on a Zen 3 core, by a count of its work: an epoch of stochastic
// training, or an iteration of another learner, which is counted as one of exact likelihood.
double PassSeconds(const FitOptions& options, const Observations& data) {
  const auto rows = static_cast<double>(data.rows());
  const auto n = static_cast<double>(data.columns());
  const size_t hidden = HiddenUnitsOf(options);
  double ones = 2;
  for (const ColumnWeights& column : WeighColumns(data)) ones += Sigmoid(column.log_odds());
  if (options.learner == "ml") {
    const size_t units = std::min<size_t>(hidden, 16);
    const double clamped = rows * static_cast<double>(hidden) * (20 + 6 * ones);
    return 1e-9 *
           (20 * n * StatesOf(units + 2) + clamped * (data.complete() ? 1 : StatesOf(units)));
  }
  const auto m = static_cast<double>(RoundUp(hidden, 16));
  const auto edges = static_cast<double>(options.graph ? options.graph->size() : 0);
  const double lateral =
      edges > 0 ? std::min(8 * n + edges * (0.5 + 3.5 * ones / n), 0.14 * n * n) : 0;
  const double row = 300 + 3.5 * n + lateral + m * (9 + 0.11 * n + 0.22 * ones);
  return 1e-9 * rows * row * (data.complete() && options.layers.empty() ? 1 : 1.5);
}

bool CountsEpochs(const FitOptions& options) {
  return std::ranges::count(RowNamed(Learners(), options.learner).options, "epochs") > 0;
}

// The most hidden units, halved or counted down from `most`, with which `seconds` pay for a pass.
size_t AffordableUnits(FitOptions options, const Observations& data, size_t most, size_t fewest,
                       double seconds) {
  for (; most > fewest; most = options.learner == "ml" ? most - 1 : most / 2) {
    options.hidden = most;
    if (PassSeconds(options, data) <= seconds) break;
  }
  return most;
}

// The edges that a selector takes. Pseudo-likelihood is the quickest way to finish that fit.
std::vector<Edge> EdgesOf(const Context& context, const Observations& data, FitOptions options,
                          std::string select, Rng rng) {
  options.select = std::move(select);
  options.learner = "pl";
  options.hidden = 0;
  options.layers = {};
  options.graph.reset();
  options.start = nullptr;
  return FitMachine(context, data, options, rng).machine.edges();
}

// Everything that is worth trying, and that the `given` options leave open. The simplest come
// first.
std::vector<FitOptions> Candidates(const Context& context, const Observations& data,
                                   FitOptions given, double budget, const TuningOptions& rules,
                                   Rng rng) {
  const double rows = EffectiveRows(data);
  const size_t n = data.columns();
  const bool open_units = !given.hidden && given.layers.empty();
  const bool open_edges = !given.graph && !NamesSelector(given);
  const bool open_learner = given.learner == "auto" && !given.rate && !given.epochs;
  if (given.learner == "auto") given.learner = given.rate ? "pcd" : "cpcd";
  if (open_edges) {
    RequireMemory(16 * Square(static_cast<double>(n)), "a search over edges",
                  {{"select", "none"}, {"columns", "", "for fewer variables"}});
    given.graph.emplace();
  } else if (!given.graph && !SelectsLayerEdges(given)) {
    given.graph = EdgesOf(context, data, given, given.select, rng);
  }
  std::vector<FitOptions> candidates;
  const auto add = [&](FitOptions options, size_t hidden,
                       std::span<const TuningOptions::Prior> priors) {
    if (open_units) options.hidden = hidden;
    if (HiddenUnitsOf(options) != hidden) return;
    for (const auto [precision, share] : priors.first(given.l2 ? 1 : priors.size())) {
      options.l2 = given.l2.value_or(precision / rows);
      options.hidden_threshold = given.l2 ? 0 : share * DefaultThreshold(n * hidden, rows);
      candidates.push_back(options);
    }
  };

  // Independent variables, and a forest with a few hidden units, can be fitted exactly.
  FitOptions sparse = given;
  if (open_learner) sparse.learner = "ml";
  const std::vector<TuningOptions::Prior> weak = {{rules.weak_precision}};
  const bool as_sparse = given.layers.empty() && given.graph.value().size() < n &&
                         ExactPlan::For({n, 0, given.graph.value()}, kPassesOfAFit);
  if (as_sparse) add(sparse, 0, weak);
  if (open_edges) {
    sparse.graph = EdgesOf(context, data, given, "chow-liu", rng);
    add(sparse, 0, weak);
  }
  const size_t few = AffordableUnits({.learner = "ml"}, data, rules.most_exact_hidden, 1,
                                     budget / rules.exact_iterations);
  if (as_sparse)
    add(sparse, open_units ? few : std::clamp<size_t>(HiddenUnitsOf(given), 1, few),
        rules.forest_priors);

  const size_t useful = std::bit_floor(std::clamp(
      std::min(rules.hidden_for_variable * n, static_cast<size_t>(rows / rules.rows_for_hidden)),
      rules.fewest_hidden, rules.most_hidden));
  size_t many = AffordableUnits(given, data, useful, std::min(useful, rules.hidden_at_any_budget),
                                budget * static_cast<double>(data.rows()) / rules.least_rows_shown);
  if (!CountsEpochs(given) || given.learner == "ml") many = few;
  if (!open_units) many = HiddenUnitsOf(given);
  // Only cpcd can hold edges back by their own penalty, and so have them grafted.
  FitOptions joined = given;
  const auto add_joined = [&](size_t hidden, double threshold) {
    if (joined.learner == "cpcd") {
      joined.edge_penalty = {given.l2.value_or(rules.weak_precision / rows),
                             open_edges ? threshold * std::sqrt(std::log(n + 2)) : 0};
    }
    if (hidden == 0 && !open_edges) joined.edge_penalty.reset();
    add(joined, hidden, hidden == 0 && joined.edge_penalty ? weak : rules.priors);
  };
  if (open_edges && given.learner != "cpcd")
    joined.graph = EdgesOf(context, data, given, "l1-ebic", rng);
  if (open_edges || !as_sparse) add_joined(0, rules.threshold_alone);
  if (many == 0) return candidates;
  if (open_edges) add(given, many, rules.priors);
  if (open_units && many >= rules.smaller_machine)
    add_joined(many / rules.smaller_machine, rules.threshold_with_hidden);
  add_joined(many, rules.threshold_with_hidden);
  return candidates;
}

// A candidate, as far as it has come.
struct Contender {
  FitOptions options;
  Learned fit;
  TuningTrial trial;
  size_t passes = 0;
  bool finished = false;  // Whether more time would not help it.
  bool final = false;     // Whether its score is exact, or that of a verification.
};

class Searcher {
 public:
  Searcher(const Context& context, const FitOptions& given, const TuningOptions& rules,
           const ObservedFold& rows, Tuning& tuning)
      : context_(context),
        given_(given),
        rules_(rules),
        rows_(rows),
        tuning_(tuning),
        stage_(context, "tuning", tuning.budget) {}

  // The rounds share `seconds`. A candidate that its learner refuses, or that diverges, drops out.
  void Halve(std::span<const FitOptions> candidates, double seconds, Rng rng) {
    std::vector<Contender> left(candidates.begin(), candidates.end());
    std::vector<std::exception_ptr> errors(left.size() + 1);
    size_t rounds = 1;
    for (size_t count = left.size(); count > 1; count = DivideUp(count, rules_.reduction)) ++rounds;
    // Where the winner goes on with all rows, that is its last round.
    const size_t last = tuning_.held_out && rounds > 1 ? 2 : 1;
    for (; rounds >= last && !left.empty(); --rounds) {
      if (rounds == 2) AddDeeper(left);
      const double share =
          (seconds - tuning_.spent) / static_cast<double>((rounds + 1 - last) * left.size());
      std::vector<double> spent(left.size());
      context_.ForEach(left.size(), [&](size_t k) {
        try {
          spent[k] = Advance(left[k], rows_.training, share, rng.Fork(rounds).Fork(k));
          spent[k] += Score(left[k], rules_.scoring_share, rules_.fewest_sweeps_to_score,
                            rng.Fork(rounds).Fork(k).Fork("score"));
        } catch (const DiagnosedError&) {
          errors[k] = std::current_exception();
          left[k].finished = true;
        }
      });
      for (size_t k = 0; k < left.size(); ++k) {
        tuning_.spent += spent[k];
        if (spent[k] > 0) tried_.push_back(left[k]);
      }
      const size_t staying = rounds == 2 ? 1 : DivideUp(left.size(), rules_.reduction);
      std::erase_if(left, [](const Contender& contender) { return contender.finished; });
      std::ranges::stable_sort(left, std::greater(),
                               [](const Contender& c) { return c.trial.likelihood; });
      left.resize(std::min(left.size(), staying));
    }
    if (tried_.empty()) std::rethrow_exception(errors[0]);
  }

  // A brief annealing may miss a false mode, and the best of many noisy scores is too good. So the
  // leader is scored again at length, until the leader has passed that.
  Contender Choose(Rng rng) {
    const auto best_of = [&](auto eligible) {
      return std::ranges::max_element(tried_, {}, [&](const Contender& contender) {
        return std::pair(eligible(contender), contender.trial.likelihood);
      });
    };
    for (size_t k = 0; k < rules_.most_verifications; ++k) {
      Contender& leader = *best_of([](const Contender& c) { return c.trial.verified || !c.final; });
      if (leader.final) break;
      tuning_.spent +=
          Score(leader, rules_.verification_share, rules_.fewest_sweeps_to_verify, rng.Fork(k));
      leader.final = true;
      // It may have refuted what an interrupted search would keep.
      leader_.reset();
      NoteLeader(*best_of([](const Contender& c) { return c.trial.verified; }));
    }
    const auto winner = best_of([](const Contender& c) { return c.trial.verified; });
    tuning_.best = winner - tried_.begin();
    for (const Contender& contender : tried_) tuning_.trials.push_back(contender.trial);
    return *winner;
  }

  // The winner learns on from `data`, which has the held-out rows too, and is verified again.
  void LearnFromAll(Contender& winner, const Observations& data, double seconds, Rng rng) {
    Contender next = winner;
    // The prior stays as it is, so the penalty falls with the number of rows.
    if (!given_.l2)
      next.options.l2 = winner.fit.l2 * EffectiveRows(rows_.training) / EffectiveRows(data);
    tuning_.spent += Advance(next, data, seconds, rng);
    tuning_.spent +=
        Score(next, rules_.verification_share, rules_.fewest_sweeps_to_verify, rng.Fork("score"));
    // Rows that it has seen cannot become much less likely, but by a false mode.
    const double least =
        winner.trial.likelihood - rules_.precision * static_cast<double>(data.columns());
    tuning_.from_all_rows =
        !winner.trial.verified || (next.trial.verified && next.trial.likelihood > least);
    if (tuning_.from_all_rows) winner = std::move(next);
  }

  // Learns on for about `seconds`, and returns what that took.
  double Advance(Contender& contender, const Observations& data, double seconds, Rng rng) {
    FitOptions options = contender.options;
    const auto n = static_cast<double>(data.columns());
    double spent = 0;
    if (contender.passes > 0)
      options.start = std::make_shared<BoltzmannMachine>(contender.fit.machine);
    if (const double threshold = options.edge_penalty.value_or(EdgePenalty()).threshold;
        threshold > 0) {
      options.graph = GraftedEdges(context_.Serial(), data, contender.fit, threshold,
                                   rules_.grafted_for_variable * data.columns());
      const size_t rows = data.rows() + contender.fit.summary.chains.samples.rows();
      spent += 1e-9 * n * n * (20 + static_cast<double>(rows) / 400);
    }
    const double pass = PassSeconds(options, data);
    const bool timed = !given_.epochs && CountsEpochs(options);
    if (timed) options.epochs = std::clamp((seconds - spent) / pass, 1.0, 1e6);
    contender.fit = FitMachine(context_.Serial(), data, options, rng);
    const LearnSummary& summary = contender.fit.summary;
    const bool scheduled = summary.reason == StopReason::kScheduleFinished && options.epochs;
    const size_t passes = std::max<size_t>(1, scheduled ? *options.epochs : summary.iterations);
    spent += static_cast<double>(passes) * pass;
    contender.passes += passes;
    contender.finished = !timed || (!scheduled && summary.reason != StopReason::kIterationLimit);
    TuningTrial& trial = contender.trial;
    trial.machine = contender.fit.machine;
    trial.l2 = contender.fit.l2;
    trial.seconds += spent;
    trial.settings = fmt::format("hidden={} edges={} l2={:.3g}", trial.machine.hidden(),
                                 trial.edges(), trial.l2);
    if (options.edge_penalty && options.edge_penalty->threshold > 0)
      trial.settings += fmt::format(" threshold={:.3g}", options.edge_penalty->threshold);
    if (summary.chains.hidden_threshold > 0)
      trial.settings += fmt::format(" hidden_threshold={:.2g}", summary.chains.hidden_threshold);
    if (!options.layers.empty()) trial.settings += fmt::format(" layers={}", options.layers.size());
    trial.settings += fmt::format(" learner={} passes={}", options.learner, contender.passes);
    stage_.Advance(spent);
    return spent;
  }

  // For an interrupted search: the best that was verified so far, even in an unfinished round.
  const std::optional<Contender>& leader() const { return leader_; }

 private:
  // The best contender with many hidden units gets a rival, which has another layer on top.
  void AddDeeper(std::vector<Contender>& left) const {
    const Contender* below = nullptr;
    for (const Contender& c : tried_) {
      if (c.options.learner == "cpcd" && c.options.hidden > 0 &&
          (below == nullptr || c.trial.likelihood > below->trial.likelihood))
        below = &c;
    }
    if (given_.hidden || below == nullptr) return;
    Contender deeper = *below;
    deeper.options.layers = {deeper.options.hidden.value_or(0), rules_.top_units};
    deeper.options.hidden.reset();
    left.push_back(std::move(deeper));
  }

  void NoteLeader(const Contender& contender) {
    const std::scoped_lock lock(noting_);
    if (contender.trial.verified &&
        (!leader_ || contender.trial.likelihood > leader_->trial.likelihood))
      leader_ = contender;
  }

  // It may take a share of the budget, or else the fewest sweeps. Returns the seconds that it took.
  double Score(Contender& contender, double share, double fewest_sweeps, Rng rng) {
    // So many training rows, and as many held-out ones, help annealing to find the modes.
    constexpr size_t kKnownRows = 4096;
    constexpr double kSecondsOfExactBudget = 0.2;
    TuningTrial& trial = contender.trial;
    BitMatrix known = SpacedRows(rows_.training.values, kKnownRows);
    known.Append(SpacedRows(rows_.held_out.values, kKnownRows).view());
    const double sweep = SweepSeconds(trial.machine);
    const double seconds = std::max(share * tuning_.budget, fewest_sweeps * sweep);
    const Likelihood found = LogLikelihood(
        context_, trial.machine, rows_.held_out,
        {.precision = rules_.precision * std::sqrt(static_cast<double>(trial.machine.visible())),
         .known_rows = &known,
         .most_sweeps = static_cast<size_t>(seconds / sweep),
         .passes = std::max(1.0, kSecondsOfExactBudget / seconds)},
        rng);
    trial.likelihood = found.mean - found.error;
    trial.verified = found.converged;
    contender.final = found.exact;
    NoteLeader(contender);
    if (found.exact) return 0;
    stage_.Advance(seconds);
    return seconds;
  }

  const Context& context_;
  const FitOptions& given_;
  const TuningOptions& rules_;
  const ObservedFold& rows_;
  Tuning& tuning_;
  Stage stage_;
  std::vector<Contender> tried_;  // Each candidate after each of its rounds.
  std::mutex noting_;
  std::optional<Contender> leader_;
};

ObservedFold TrainingAndValidation(const Observations& data, const FitOptions& options,
                                   const TuningOptions& rules, Rng rng) {
  if (options.validation) return {data, *options.validation};
  if (data.rows() < rules.fewest_rows) {
    throw InputError(
        Diagnostic{.code = "too-few-rows",
                   .option = "tune",
                   .message = fmt::format("needs {} rows to hold some out, and there are {}",
                                          rules.fewest_rows, data.rows()),
                   .remedies = {{"validation", "", "to give other rows"}}});
  }
  const size_t folds = std::max(rules.folds, data.rows() / rules.enough_held_out);
  return HoldOut(data, 0, std::min(folds, Clusters(data).size()), rng);
}

}  // namespace

size_t TuningTrial::edges() const {
  return std::ranges::count_if(machine.edges(), [&](Edge e) { return e.b < machine.visible(); });
}

std::string_view TuningTrial::family() const {
  if (machine.layers().size() > 1) return "deep";
  if (machine.hidden() == 0) return machine.HasVisibleEdges() ? "pairwise" : "independent";
  return machine.HasVisibleEdges() ? "vrbm" : "rbm";
}

const TuningTrial* Tuning::BestOf(std::string_view family) const {
  if (trials[best].family() == family) return &trials[best];
  const TuningTrial* found = nullptr;
  for (const TuningTrial& trial : trials) {
    if (trial.family() == family && (found == nullptr || trial.likelihood > found->likelihood))
      found = &trial;
  }
  return found;
}

double UsualBudget(size_t rows, size_t columns, const TuningOptions& rules) {
  const double root = std::sqrt(static_cast<double>(rows * columns));
  return std::clamp(rules.seconds_for_root_of_cells * root, rules.least_budget, rules.most_budget);
}

double SweepSeconds(const BoltzmannMachine& machine) {
  return 1e-9 * (static_cast<double>(machine.edges().size()) / 14 +
                 4 * static_cast<double>(machine.units()));
}

Tuned Search(const Context& context, const Observations& table, const FitOptions& options, Rng rng,
             const TuningOptions& rules) {
  const Observations data = table.WithoutBlankRows();
  const ObservedFold rows = TrainingAndValidation(data, options, rules, rng.Fork("held out"));
  const double budget = options.budget.value_or(UsualBudget(data.rows(), data.columns(), rules));
  Tuning tuning{
      .budget = budget, .validation_rows = rows.held_out.rows(), .held_out = !options.validation};
  FitOptions given = options;
  given.tune = false;
  given.validation = nullptr;
  Searcher searcher(context, given, rules, rows, tuning);
  const double all_rows_seconds = tuning.held_out ? rules.all_rows_share * budget : 0;
  try {
    searcher.Halve(Candidates(context, rows.training, given, budget, rules, rng.Fork("edges")),
                   budget * (1 - rules.verification_reserve) - all_rows_seconds,
                   rng.Fork("rounds"));
    Contender winner = searcher.Choose(rng.Fork("verification"));
    if (tuning.held_out)
      searcher.LearnFromAll(winner, data, all_rows_seconds, rng.Fork("all rows"));
    return {std::move(winner.fit), std::move(tuning)};
  } catch (const Interrupted&) {
    if (const std::optional<Contender>& leader = searcher.leader())
      throw InterruptedFit(leader->fit);
    throw;
  }
}

}  // namespace boltzlab
