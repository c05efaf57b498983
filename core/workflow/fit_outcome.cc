#include "core/workflow/fit_outcome.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/clusters.h"
#include "core/data/row_weights.h"
#include "core/io/value.h"
#include "core/select/selector.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

size_t EdgesAmongVariables(const BoltzmannMachine& machine) {
  return std::ranges::count_if(machine.edges(),
                               [&](Edge edge) { return edge.b < machine.visible(); });
}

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
  if (!choice.gain) return text;
  if (choice.dense) text += ", since a sparse graph leaves out too much";
  if (*choice.gain <= 0) return text + " (on held-out rows the dense model predicts no better)";
  return text + fmt::format(" (on held-out rows the dense model gains {:.2f} ± {:.2f} nats a row)",
                            *choice.gain, choice.gain_error);
}

Diagnostic DescribeSelection(const BoltzmannMachine& machine, const FitOptions& options) {
  if (!machine.layers().empty()) return DescribeLayers(machine, options);
  const size_t n = machine.visible();
  const size_t edges = EdgesAmongVariables(machine);
  Diagnostic note =
      Note("selection", fmt::format("selector {}: {} of {}", SelectorFor(options).name, edges,
                                    Count(n * (n - 1) / 2, "edge")));
  if (options.hidden > 0) {
    note.message += ", and " + Count(options.hidden, "hidden unit");
  } else if (options.density) {
    note.message += DescribeDensity(*options.density);
    note.remedies = {
        options.density->dense
            ? Remedy{"select", "l1-ebic", "for a sparse graph all the same"}
            : Remedy{"select", "cif-conditional", "to bound the share of false edges"}};
  }
  return note;
}

std::vector<std::string> GivenEdgesLeftOut(const BoltzmannMachine& machine,
                                           const FitOptions& options, const DataTable& data) {
  std::vector<std::string> names;
  if (!options.graph) return names;
  for (const Edge edge : *options.graph) {
    if (std::ranges::binary_search(machine.edges(), edge)) continue;
    names.push_back(data.variables[edge.a].name + " and " + data.variables[edge.b].name);
  }
  return names;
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

Diagnostic DescribeStopping(const Learned& fit, const FitOptions& options) {
  const std::string rows = Count(options.validation->rows(), "validation row");
  if (fit.summary.iterations > 0) {
    return Note("early-stopping", fmt::format("kept the model of step {}, which best predicted {}",
                                              fit.summary.iterations, rows));
  }
  return Warning("early-stopping",
                 fmt::format("the model is untrained: no step predicted {} better than "
                             "independent variables do",
                             rows));
}

std::vector<Remedy> RemediesFor(const Learned& fit, const FitOptions& options) {
  if (options.tune) return {{"budget", "", "for a longer search"}};
  if (options.validation) return {};
  if (fit.learner == nullptr)
    return {{"refit", "", "before scoring or sampling, since these weights are shrunken"}};
  if (!options.layers.empty()) {
    if (fit.learner->by_likelihood)
      return {{"l2", "", fmt::format("above {:.3g} for weaker weights", fit.l2)}};
    return {{"epochs", "", "for longer training"}, {"rate", "", "for smaller steps"}};
  }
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

// A model that was chosen to predict other rows, or fitted by another criterion, may miss the
// moments without having failed.
bool AimsAtMoments(const Learned& fit, const FitOptions& options) {
  return fit.learner != nullptr && fit.learner->aims_at_moments && !options.tune &&
         !options.validation;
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
  const std::string finding =
      check.fitted() ? DescribeMissed(check.missed) : DescribeMisfit(check.errors, data);
  const std::vector<Remedy> remedies =
      check.fitted() ? RemediesForMissed(fit, options) : RemediesFor(fit, options);
  if (AimsAtMoments(fit, options))
    return Warning("not-converged", "not converged: " + finding, remedies);

  // In root mean square, for a model that was chosen to predict other rows.
  constexpr double kUsualShortfall = 3;
  const bool usual = (options.tune || options.validation) && check.reliable &&
                     !check.missed.too_much() && check.errors.rms < kUsualShortfall &&
                     check.errors.worst < 2 * check.errors.limit;
  const std::string message = "not converged, which this method does not aim at: " + finding;
  return usual ? Note("moments-differ", message) : Warning("moments-differ", message, remedies);
}

// Of N + 1 rows from one source, a given one is the largest or the smallest 2 / (N + 1) of the
// time.
bool HasFalseTail(const MomentCheck& check, double rows) {
  return check.beyond_row_sums > std::max(1e-3, 20 / rows);
}

// The first hidden layer, from 1, that is as good as cut off from those below it; or 0. Its units
// match their own moments, so the check cannot tell.
size_t IdleLayer(const BoltzmannMachine& machine) {
  constexpr double kIdleWeight = 1e-3;
  const std::vector<size_t> starts = machine.LayerStarts();
  for (size_t l = 1; l < starts.size() && starts[l] < machine.visible() + machine.hidden(); ++l) {
    const auto joins = [&](Edge edge) {
      return edge.a < starts[l] && edge.b >= starts[l] &&
             std::abs(machine.Weight(edge.a, edge.b)) > kIdleWeight;
    };
    if (std::ranges::none_of(machine.edges(), joins)) return l;
  }
  return 0;
}

Diagnostic DescribeIdleLayer(size_t layer, const Learned& fit, const FitOptions& options) {
  std::vector<Remedy> remedies;
  if (options.rate) remedies.push_back({"rate", "", fmt::format("below {:.3g}", *options.rate)});
  if (fit.l2 > 0) remedies.push_back({"l2", "", fmt::format("below {:.3g}", fit.l2)});
  return Warning(
      "idle-hidden-units",
      fmt::format("the hidden units{} add nothing: all their weights from below are near 0",
                  layer > 1 ? fmt::format(" from layer {} up", layer) : ""),
      remedies);
}

template <class Value>
RecordedValue Recorded(const Value& value) {
  return value;
}
template <class Number>
RecordedValue Recorded(const std::optional<Number>& number) {
  return number ? RecordedValue(*number) : RecordedValue();
}
RecordedValue Recorded(const std::string& text) { return text.empty() ? RecordedValue() : text; }
RecordedValue Recorded(const std::vector<std::string>& list) { return Join(list, ","); }
RecordedValue Recorded(std::vector<uint64_t> list) { return Recorded(ValueText(&list)); }

}  // namespace

bool Converged(const Learned& fit) { return !fit.summary.check || fit.summary.check->passed(); }

Diagnostics DescribeFit(const Learned& fit, const FitOptions& options, const DataTable& data) {
  Diagnostics lines = {DescribeSelection(fit.machine, options)};
  if (const std::vector<std::string> lost = GivenEdgesLeftOut(fit.machine, options, data);
      !lost.empty()) {
    lines.push_back(Warning("given-edge-left-out",
                            fmt::format("left out {} of the graph, since an end is constant: {}",
                                        Count(lost.size(), "edge"), QuoteSome(lost))));
  }
  const std::optional<MomentCheck>& check = fit.summary.check;
  if (!check) return lines;
  lines.push_back(DescribeLearning(fit));
  if (options.validation && !options.tune) lines.push_back(DescribeStopping(fit, options));
  lines.push_back(DescribeCheck(*check, fit, options, data));
  if (const size_t layer = IdleLayer(fit.machine); layer > 0)
    lines.push_back(DescribeIdleLayer(layer, fit, options));
  if (HasFalseTail(*check, EffectiveRows(data.cells))) {
    lines.push_back(Warning(
        "false-tail",
        fmt::format(
            "{:.2g}% of the model's rows have more ones, or fewer, than any row of the data",
            100 * check->beyond_row_sums)));
  }
  return lines;
}

FitRecord RecordOf(const Learned& fit, FitOptions options, const Observations& data) {
  FitRecord record{BOLTZLAB_VERSION, Converged(fit)};
  for (const Option& option : Declare(options)) {
    record.options[option.name] =
        std::visit([](const auto* value) { return Recorded(*value); }, option.target);
  }
  RecordedValues& outcome = record.outcome;
  const Observations known = data.WithoutBlankRows();
  outcome["rows"] = uint64_t{known.rows()};
  if (known.weighted()) {
    outcome["weights"] = std::string("survey");
    outcome["effective_rows"] = EffectiveRows(known);
  }
  if (known.clustered()) outcome["clusters"] = uint64_t{Clusters(known).size()};
  outcome["selector"] = std::string(SelectorFor(options).name);
  if (const std::optional<DensityChoice>& choice = options.density) {
    outcome["density"] = std::string(choice->dense ? "dense" : "sparse");
    if (choice->gain) {
      outcome["dense_gain"] = *choice->gain;
      outcome["dense_gain_error"] = choice->gain_error;
    }
  }
  if (fit.learner != nullptr) {
    outcome["learner"] = std::string(fit.learner->name);
    outcome["l2"] = fit.l2;
  }
  if (options.validation) {
    outcome["validation_rows"] = uint64_t{options.validation->rows()};
    outcome["steps"] = uint64_t{fit.summary.iterations};
  }
  if (const std::optional<MomentCheck>& check = fit.summary.check) {
    outcome["moments_exact"] = check->exact;
    outcome["moments_rms"] = check->errors.rms;
    outcome["moments_worst"] = check->errors.worst;
    outcome["moments_limit"] = check->errors.limit;
    outcome["beyond_row_sums"] = check->beyond_row_sums;
    outcome["missed_share"] = check->missed.share;
    outcome["row_sum_sd_data"] = check->missed.data_spread;
    outcome["row_sum_sd_model"] = check->missed.model_spread;
  }
  return record;
}

}  // namespace boltzlab
