#include "core/workflow/fit_options.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/base/text.h"
#include "core/io/model_file.h"
#include "core/select/selector.h"
#include "core/workflow/deep_fit.h"

namespace boltzlab {
namespace {

// Those of the table's methods that read the option, each as a value of the option `chooser`.
template <class Method>
std::vector<Remedy> ReadersOf(std::string_view option, std::span<const Method> table,
                              const char* chooser) {
  std::vector<Remedy> readers;
  for (const Method& method : table) {
    if (std::ranges::count(method.options, option) > 0)
      readers.push_back({chooser, std::string(method.name)});
  }
  return readers;
}

std::vector<Remedy> ReadersOf(std::string_view option) {
  std::vector<Remedy> readers = ReadersOf(option, Selectors(), "select");
  std::ranges::move(ReadersOf(option, Learners(), "learner"), std::back_inserter(readers));
  return readers;
}

void Refuse(const char* option, std::string message, std::vector<Remedy> remedies = {}) {
  throw InputError(Diagnostic{.code = "bad-option",
                              .option = option,
                              .message = std::move(message),
                              .remedies = std::move(remedies)});
}

void ValidateTuning(const FitOptions& options) {
  if (options.budget && !options.tune) Refuse("budget", "limits a search", {{"tune"}});
  if (options.validation && !options.layers.empty())
    Refuse("validation", "cannot stop the fit of a deep machine");
  if (options.validation && !options.tune && options.learner != "auto" && options.learner != "cpcd")
    Refuse("validation", "cannot stop the learner " + options.learner, {{"learner", "cpcd"}});
  if (options.validation && options.rate) Refuse("rate", "is not needed with validation rows");
  if (!options.tune) return;
  for (const auto& [name, given] : {std::pair("layers", !options.layers.empty()),
                                    {"graph", options.graph.has_value()},
                                    {"select", NamesSelector(options) && options.select != "none"},
                                    {"learner", options.learner != "auto"},
                                    {"rate", options.rate.has_value()},
                                    {"epochs", options.epochs.has_value()}}) {
    if (given) {
      Refuse(name,
             "cannot be given to a search, which can only be held to a number of hidden units, a "
             "penalty, or no edges");
    }
  }
  if (options.bootstrap > 0) Refuse("bootstrap", "would repeat the whole search for each resample");
}

}  // namespace

void RefuseTuning(const FitOptions& options) {
  if (options.tune) Refuse("tune", "seeks a model that predicts, and not a network to analyse");
}

std::vector<Option> Declare(FitOptions& options) {
  std::vector<std::string> learners = NamesIn(Learners());
  learners.insert(learners.begin(), "auto");
  std::vector<Option> declared = {
      {"select",
       &options.select,
       "How edges between variables are chosen (default: auto, which is l1-ebic refitted unless "
       "a dense model predicts clearly better, and none with hidden units)",
       {},
       NamesIn(Selectors())},
      {"hidden", &options.hidden, "Hidden units", {0, kMaxHiddenUnits}},
      {"layers",
       &options.layers,
       "Hidden units in each layer of a deep machine, as M1,M2,...",
       {1, kMaxHiddenUnits}},
      {"tune", &options.tune, "Search for the hidden units, edges and penalty that predict best"},
      {"budget",
       &options.budget,
       "Nominal CPU seconds for the search (default: by the size of the table)",
       {1e-3, 1e7}},
      {"learner",
       &options.learner,
       "How the parameters are found; auto is ml where that is affordable",
       {},
       learners},
      {"l2", &options.l2, "Penalty on the weights; 0 for none (default: a weak prior)", {0, 1e6}},
      {"alpha", &options.alpha, "The level of the test", {0, 1, true}},
      {"gamma", &options.gamma, "Higher is sparser", {0}},
      {"rule",
       &options.rule,
       "Whether an edge is needed at both ends or either",
       {},
       {"and", "or"}},
      {"refit", &options.refit, "Fit the edges of l1-ebic again, without the lasso's shrinkage"},
      {"folds", &options.folds, "Folds of cross-validation", {2, 100}},
      {"candidates", &options.candidates, "How many numbers of edges are compared", {2, 1000}},
      {"rate", &options.rate, "The step size", {.low = 0, .open = true}},
      {"epochs", &options.epochs, "Passes over the data", {1, 1e6}},
      {"batch", &options.batch, "Rows in a step", {1}},
      {"bootstrap", &options.bootstrap, "Resamples for the edges' intervals", {0, 1e5}},
      {"seed", &options.seed, "Of every random draw"}};
  for (Option& option : declared) {
    std::vector<std::string> methods;
    for (const Remedy& reader : ReadersOf(option.name)) methods.push_back(reader.value);
    if (!methods.empty()) option.help += "; for " + Join(methods, " and ");
  }
  return declared;
}

void Validate(FitOptions options) {
  CheckValues(Declare(options));
  ValidateTuning(options);
  ValidateLayers(options);
  if (options.graph && NamesSelector(options)) {
    throw InputError(Diagnostic{
        .code = "bad-option",
        .option = "graph",
        .message = fmt::format(
            "fixes the edges, so the selector {} has none to choose; give only one of the two",
            options.select)});
  }
  const BoltzmannMachine smallest(1, options.hidden, {});
  const Observations one_cell{BitMatrix(1, 1)};
  const Learner& learner = LearnerFor(options, smallest, one_cell);
  CheckObstacle(learner, smallest, one_cell);
  // These two choose a learner when none is named, so with the wrong one they are at odds.
  for (const auto& [name, given] :
       {std::pair("rate", options.rate.has_value()), {"epochs", options.epochs.has_value()}}) {
    if (!given || std::ranges::count(learner.options, name) > 0) continue;
    throw InputError(Diagnostic{.code = "bad-option",
                                .option = name,
                                .message = fmt::format("does not apply to {}", learner.title),
                                .remedies = ReadersOf(name)});
  }
}

Diagnostics UnusedOptions(FitOptions options, const Learner* learner) {
  std::vector<std::string_view> read;
  if (!options.tune) read = SelectorFor(options).options;
  if (learner != nullptr) read.insert(read.end(), learner->options.begin(), learner->options.end());
  FitOptions defaults;
  const std::vector<Option> usual = Declare(defaults);
  Diagnostics warnings;
  for (size_t i = 0; const Option& option : Declare(options)) {
    const bool changed = ValueText(option.target) != ValueText(usual[i++].target);
    const std::vector<Remedy> readers = ReadersOf(option.name);
    if (!changed || readers.empty() || std::ranges::count(read, option.name) > 0) continue;
    warnings.push_back(Warning("unused-option", "has no effect here",
                               options.tune ? std::vector<Remedy>() : readers));
    warnings.back().option = option.name;
  }
  return warnings;
}

}  // namespace boltzlab
