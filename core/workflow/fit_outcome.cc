#include "core/workflow/fit_outcome.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/row_weights.h"
#include "core/infer/queries/likelihood.h"
#include "core/io/value.h"
#include "core/select/selector.h"
#include "core/workflow/cautions.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

Diagnostic DescribeLayers(const BoltzmannMachine& machine, const FitOptions& options) {
  const std::vector<size_t> starts = machine.LayerStarts();
  std::vector<std::string> layers;
  for (size_t l = 1; l + 1 < starts.size(); ++l) {
    const size_t units = starts[l + 1] - starts[l];
    const auto into = [&](Edge edge) { return edge.b >= starts[l] && edge.b < starts[l + 1]; };
    layers.push_back(fmt::format("{} of {} up to {}", std::ranges::count_if(machine.edges(), into),
                                 Count((starts[l] - starts[l - 1]) * units, "edge"),
                                 Count(units, "hidden unit")));
  }
  return Note("selection", fmt::format("selector {}, layer by layer: {}", SelectorFor(options).name,
                                       Join(layers, ", then ")));
}

std::string DescribeDensity(const DensityChoice& choice) {
  std::string text = choice.dense ? ", a dense model with shrunken weights"
                                  : ", the sparse graph of l1-ebic, refitted";
  if (choice.dense && choice.hidden > 0)
    text = ", a Chow-Liu forest with " + Count(choice.hidden, "hidden unit");
  if (!choice.gain) return text;
  if (choice.dense) text += ", since a sparse graph leaves out too much";
  if (*choice.gain <= 0) return text + " (on held-out rows the dense model predicts no better)";
  return text + fmt::format(" (on held-out rows the dense model gains {:.2f} ± {:.2f} nats a row)",
                            *choice.gain, choice.gain_error);
}

Diagnostic DescribeSelection(const BoltzmannMachine& machine, const FitOptions& options) {
  if (SelectsLayerEdges(options)) return DescribeLayers(machine, options);
  const size_t n = machine.visible();
  const auto edges = std::ranges::count_if(machine.edges(), [&](Edge e) { return e.b < n; });
  Diagnostic note =
      Note("selection", fmt::format("selector {}: {} of {}", SelectorFor(options).name, edges,
                                    Count(n * (n - 1) / 2, "edge")));
  if (machine.hidden() > 0 && !options.density) {
    note.message += ", and " + Count(machine.hidden(), "hidden unit");
  } else if (options.density) {
    note.message += DescribeDensity(*options.density);
    note.remedies = {
        options.density->dense
            ? Remedy{"select", "l1-ebic", "for a sparse graph all the same"}
            : Remedy{"select", "cif-conditional", "to bound the share of false edges"}};
  }
  if (machine.hidden() > 0 && options.density) {
    // Nobody asked for these units, and the edges look like those of any other default fit.
    return Warning("hidden-units",
                   note.message +
                       ". The hidden units carry dependence that no edge shows, so the edges are "
                       "not the network of the variables",
                   {{"hidden", "0", "for that network"}});
  }
  return note;
}

Diagnostic DescribeLearning(const Learned& fit) {
  const FitSummary& summary = fit.summary;
  std::string message = "weights are the selector's own estimates";
  if (fit.learner != nullptr) {
    message = fmt::format("learner: {} ({}), l2 {:.3g}, {}", fit.learner->title, fit.learner->name,
                          fit.l2, Count(summary.iterations, "iteration"));
  }
  // Only the check may say "converged".
  if (summary.reason != StopReason::kConverged)
    message += fmt::format(": {}", Describe(summary.reason));
  if (summary.reason != StopReason::kNoFiniteMaximum) return Note("learning", message);
  return Warning("no-finite-maximum", message + ", so some weights were stopped at finite values",
                 {{"l2", "", "above 0 to settle them"}});
}

std::vector<Remedy> RemediesFor(const Learned& fit, const FitOptions& options) {
  if (options.tune) return {{"budget", "", "for a longer search"}};
  if (StoppedEarly(fit, options)) return {};
  if (fit.learner == nullptr)
    return {{"refit", "", "before scoring or sampling, since these weights are shrunken"}};
  if (!options.layers.empty()) {
    if (fit.learner->by_likelihood)
      return {{"l2", "", fmt::format("above {:.3g} for weaker weights", fit.l2)}};
    return {{"epochs", "", "for longer training"}, {"rate", "", "for smaller steps"}};
  }
  if (fit.learner->name == "cpcd" && !options.epochs)
    return {{"l2", "", fmt::format("above {:.3g} for weaker weights", fit.l2)},
            {"learner", "mcml", "to finish by likelihood, which can take far longer"}};
  if (!fit.learner->by_likelihood) {
    const char* scheduled = options.rate || options.epochs ? "with no rate or epochs, " : "";
    return {{"learner", "auto", fmt::format("{}to finish by likelihood", scheduled)}};
  }
  return {{"l2", "", fmt::format("above {:.3g} for weaker weights", fit.l2)},
          {options.graph ? "graph" : "select", "", "for fewer edges"}};
}

std::string NameOf(size_t unit, const DataTable& data) {
  const size_t n = data.variables.size();
  return unit < n ? Quote(data.variables[unit].name) : fmt::format("hidden unit {}", unit - n + 1);
}

std::string DescribeErrors(const MomentErrors& errors) {
  return fmt::format(
      "{:.2f} standard errors in root mean square (at most 1 passes), and by {:.1f} at worst (at "
      "most {:.1f})",
      errors.rms, errors.worst, errors.limit);
}

std::string DescribeMisfit(const MomentErrors& errors, const DataTable& data) {
  if (errors.small()) {
    return "samples match the data's moments, but the sampler could not vouch for the shares of "
           "the model's modes";
  }
  const auto [a, b] = errors.place;
  const std::string what = a == b ? NameOf(a, data) + " is 1"
                                  : NameOf(a, data) + " and " + NameOf(b, data) + " are both 1";
  return fmt::format(
      "the model's moments differ from the data's by {}: {} in {:.3g} of the data and {:.3g} of "
      "the model",
      DescribeErrors(errors), what, errors.in_data, errors.in_model);
}

std::string DescribeMissed(const MissedDependence& missed) {
  std::vector<std::string> parts;
  if (missed.in_pairs) {
    parts.push_back(fmt::format("it misses {:.0f}% of the squared correlations between variables",
                                100 * std::min(1.0, missed.share)));
  }
  if (missed.in_row_sums) {
    parts.push_back(fmt::format(
        "the sums of its rows have a standard deviation of {:.3g}, and the data's {:.3g}",
        missed.model_spread, missed.data_spread));
  }
  return "the model matches the moments that it was fitted to, but " + Join(parts, ", and ");
}

std::vector<Remedy> RemediesForMissed(const Learned& fit, const FitOptions& options) {
  if (!options.layers.empty()) return {{"layers", "", "for more hidden units"}};
  if (options.hidden > 0) return {{"hidden", "", "for more hidden units"}};
  if (options.graph) return {{"graph", "", "for more edges"}};
  if (options.l2) return {{"l2", "", fmt::format("below {:.3g}", fit.l2)}};
  if (options.density) return {{"select", "full"}, {"hidden", "", "for a model with hidden units"}};
  return {{"select", "auto", "to allow a denser model"}};
}

Diagnostic DescribeCheck(const MomentCheck& check, const Learned& fit, const FitOptions& options,
                         const DataTable& data) {
  if (check.passed()) {
    return Note("converged",
                fmt::format("converged: the model's {} moments differ from the data's by {}",
                            check.exact ? "exact" : "sampled", DescribeErrors(check.errors)));
  }
  if (check.undecided) {
    // Epochs alone would choose another learner.
    const Remedy longer =
        fit.learner->name == "cpcd" && options.learner == "auto"
            ? Remedy{"learner", "cpcd", "with more epochs, for longer training and a longer check"}
            : Remedy{"epochs", "", "for longer training, and a longer check"};
    return Warning("unchecked",
                   "unchecked: for half the work of the fit, the check could not tell whether the "
                   "model's moments match the data's",
                   options.tune ? RemediesFor(fit, options) : std::vector{longer});
  }
  const std::string finding =
      check.fitted() ? DescribeMissed(check.missed) : DescribeMisfit(check.errors, data);
  const std::vector<Remedy> remedies =
      check.fitted() ? RemediesForMissed(fit, options) : RemediesFor(fit, options);
  // A model that was chosen to predict other rows, or fitted by another criterion, may miss the
  // moments without having failed.
  const bool chosen = options.tune || fit.edge_penalty || StoppedEarly(fit, options);
  if (!chosen && fit.learner != nullptr && fit.learner->aims_at_moments)
    return Warning("not-converged", "not converged: " + finding, remedies);

  // In root mean square, for a model that was chosen to predict other rows.
  constexpr double kUsualShortfall = 3;
  const bool usual = chosen && check.reliable && !check.missed.too_much() &&
                     check.errors.rms < kUsualShortfall &&
                     check.errors.worst < 2 * check.errors.limit;
  const std::string message = "not converged, which this method does not aim at: " + finding;
  return usual ? Note("moments-differ", message) : Warning("moments-differ", message, remedies);
}

// Of the first hidden layer that is as good as cut off from those below it. Its units match their
// own moments, so the check cannot tell.
void WarnOfIdleLayer(const Learned& fit, const FitOptions& options, Diagnostics& lines) {
  constexpr double kIdleWeight = 1e-3;
  const BoltzmannMachine& machine = fit.machine;
  const std::vector<size_t> starts = machine.LayerStarts();
  for (size_t l = 1; l < starts.size() && starts[l] < machine.units(); ++l) {
    const auto joins = [&](Edge edge) {
      return edge.a < starts[l] && edge.b >= starts[l] &&
             std::abs(machine.Weight(edge.a, edge.b)) > kIdleWeight;
    };
    if (std::ranges::any_of(machine.edges(), joins)) continue;
    std::vector<Remedy> remedies;
    if (options.rate) remedies.push_back({"rate", "", fmt::format("below {:.3g}", *options.rate)});
    if (fit.l2 > 0) remedies.push_back({"l2", "", fmt::format("below {:.3g}", fit.l2)});
    lines.push_back(Warning(
        "idle-hidden-units",
        fmt::format("the hidden units{} add nothing: all their weights from below are near 0",
                    l > 1 ? fmt::format(" from layer {} up", l) : ""),
        remedies));
    return;
  }
}

Diagnostics DescribeTuning(const Tuning& tuning) {
  const TuningTrial& best = tuning.trials[tuning.best];
  std::vector<std::string> scores;
  for (const char* family : kFamilies) {
    if (const TuningTrial* trial = tuning.BestOf(family)) {
      scores.push_back(fmt::format("{} {:.3f}{}", family, trial->likelihood,
                                   trial->verified ? "" : " (unverified)"));
    }
  }
  Diagnostics lines = {Note(
      "selection",
      fmt::format(
          "tuned: {} and {} between variables, after {} in {:.3g} of {:.3g} nominal CPU seconds. "
          "Log-likelihood of {}, less any error of annealing, and flattered by the choice: {}",
          Count(best.machine.hidden(), "hidden unit"), Count(best.edges(), "edge"),
          Count(tuning.trials.size(), "trial"), tuning.spent, tuning.budget,
          Count(tuning.validation_rows, tuning.held_out ? "held-out row" : "validation row"),
          Join(scores, ", ")))};
  if (!best.verified) {
    lines.push_back(Warning("not-converged",
                            "not converged: annealing could verify the likelihood of no candidate, "
                            "so the search could not choose, and this model may be poor",
                            {{"budget", "", "for longer annealing"}}));
  }
  if (tuning.held_out && !tuning.from_all_rows) {
    lines.push_back(Note("selection",
                         "the model has not learned from the held-out rows, since the one that had "
                         "could not be verified"));
  }
  if (tuning.spent > 1.25 * tuning.budget) {
    lines.push_back(
        Warning("over-budget",
                fmt::format("even a hasty search of this table takes {:.2g} nominal CPU seconds",
                            tuning.spent),
                {{"budget", "", "well above that for a better model"}}));
  }
  return lines;
}

// Scores them, in words and in the record. A search has done that already.
void DescribeValidation(const Context& context, const Learned& fit, const FitOptions& options,
                        FitResult& result) {
  const std::string rows = Count(options.validation->rows(), "validation row");
  if (StoppedEarly(fit, options)) {
    const size_t step = fit.summary.iterations;
    result.diagnostics.push_back(
        step > 0
            ? Note("early-stopping",
                   fmt::format("kept the model of step {}, which best predicted {}", step, rows))
            : Warning("early-stopping",
                      fmt::format("the model is {}: no step predicted {} better than {}",
                                  options.start ? "unchanged" : "untrained", rows,
                                  options.start ? "it did" : "independent variables do")));
    return;
  }
  const Likelihood score = LogLikelihood(context, fit.machine, *options.validation, {},
                                         Rng(options.seed).Fork("validation"));
  result.model.fit.value()
      .outcome[score.converged ? "validation_loglik" : "validation_loglik_unverified"] = score.mean;
  result.diagnostics.push_back(Note(
      "validation",
      fmt::format("{} have a mean log-likelihood of {:.4f}{}; this learner does not stop by them",
                  rows, score.mean,
                  score.converged ? "" : ", by an annealing that did not converge")));
}

}  // namespace

bool StoppedEarly(const Learned& fit, const FitOptions& options) {
  return options.validation && !options.tune && fit.learner != nullptr && fit.learner->stops_early;
}

FitResult DescribeStopped(const DataTable& data, const FitOptions& options, Learned fit) {
  fit.summary = {};
  const bool untrained = fit.machine.edges().empty();
  FitRecord record = RecordOf(fit, options, data.cells, {});
  for (const char* unknown : {"steps", "tune_budget", "tune_spent", "validation_rows"})
    record.outcome.erase(unknown);
  record.outcome["stopped"] = std::string(untrained ? "untrained" : "unchecked");
  const char* message =
      untrained
          ? "stopped early, before any weight was learned: the model's variables are independent"
          : "stopped early: the model is the best so far, and is unchecked";
  if (options.start && fit.machine == *options.start)
    message =
        "stopped early, before it had improved on the model that it began from, which is kept";
  const Diagnostic line = Warning("stopped-early", message, {{"init", "", "to go on from it"}});
  return {{data.variables, fit.machine, {}, record}, false, {line}, options, {}, true};
}

FitResult DescribeFit(const Context& context, const DataTable& data, const FitOptions& options,
                      const Learned& fit, const Tuning& tuning) {
  const std::optional<MomentCheck>& check = fit.summary.check;
  FitResult result{
      {data.variables, fit.machine, {}, RecordOf(fit, options, data.cells, tuning)},
      (!check || check->passed()) && (!options.tune || tuning.trials[tuning.best].verified),
      UnusedOptions(options, fit.learner),
      options};
  result.model.fit.value().converged = result.converged;
  Diagnostics& lines = result.diagnostics;
  const PairTables tables(context, data.cells);
  std::ranges::move(Cautions(data, tables), std::back_inserter(lines));
  std::ranges::move(
      options.tune ? DescribeTuning(tuning) : Diagnostics{DescribeSelection(fit.machine, options)},
      std::back_inserter(lines));
  std::vector<std::string> lost;
  for (const Edge edge : options.graph.value_or(std::vector<Edge>())) {
    if (!std::ranges::binary_search(fit.machine.edges(), edge))
      lost.push_back(data.variables[edge.a].name + " and " + data.variables[edge.b].name);
  }
  if (!lost.empty()) {
    lines.push_back(Warning("given-edge-left-out",
                            fmt::format("left out {} of the graph, since an end is constant: {}",
                                        Count(lost.size(), "edge"), QuoteSome(lost))));
  }
  if (check) {
    lines.push_back(DescribeLearning(fit));
    if (options.validation && !options.tune) DescribeValidation(context, fit, options, result);
    lines.push_back(DescribeCheck(*check, fit, options, data));
    WarnOfIdleLayer(fit, options, lines);
    // Of N + 1 rows from one source, a given one is the largest or the smallest 2 / (N + 1) of the
    // time.
    if (check->beyond_row_sums > std::max(1e-3, 20 / EffectiveRows(data.cells))) {
      lines.push_back(Warning(
          "false-tail",
          fmt::format(
              "{:.2g}% of the model's rows have more ones, or fewer, than any row of the data",
              100 * check->beyond_row_sums)));
    }
  }
  WarnOfSelectionOnSums(data.cells, tables, lines);
  return result;
}

}  // namespace boltzlab
