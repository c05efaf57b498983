#include "core/workflow/fit_options.h"

#include <algorithm>
#include <numeric>

#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/base/text.h"
#include "core/io/model_file.h"
#include "core/select/selector.h"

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

}  // namespace

void RefuseOption(const char* option, std::string message, std::vector<Remedy> remedies) {
  throw InputError(Diagnostic{.code = "bad-option",
                              .option = option,
                              .message = std::move(message),
                              .remedies = std::move(remedies)});
}

size_t HiddenUnitsOf(const FitOptions& options) {
  return std::reduce(options.layers.begin(), options.layers.end(), options.hidden.value_or(0));
}

bool SelectsLayerEdges(const FitOptions& options) {
  const std::string_view selector = SelectorFor(options).name;
  return !options.layers.empty() && (selector == "full" || selector == "cif-htest");
}

void RefuseTuning(const FitOptions& options) {
  if (options.tune)
    RefuseOption("tune", "seeks a model that predicts, and not a network to analyse");
}

FitOptions ForNetwork(FitOptions options) {
  if (!options.hidden && !options.tune && options.layers.empty()) options.hidden = 0;
  return options;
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
      {"hidden",
       &options.hidden,
       "Hidden units (default: none, unless tuning or the selector auto finds a use for some)",
       {0, kMaxHiddenUnits}},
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
  if (options.budget && !options.tune) RefuseOption("budget", "limits a search", {{"tune"}});
  if (options.bootstrap > 0 && options.tune)
    RefuseOption("bootstrap", "would repeat the whole search for each resample");
  if (options.hidden > 0 && !options.layers.empty())
    RefuseOption("hidden",
                 "does not go with layers, which give the hidden units; give one of the two");
  const size_t hidden = HiddenUnitsOf(options);
  if (hidden > kMaxHiddenUnits)
    RefuseOption("layers",
                 fmt::format("has {} units in all, and the limit is {}", hidden, kMaxHiddenUnits));
  if (options.graph && NamesSelector(options) && !options.start) {
    RefuseOption("graph",
                 fmt::format("fixes the edges, so the selector {} has none to choose; give only "
                             "one of the two",
                             options.select));
  }
  const BoltzmannMachine smallest(1, hidden, {});
  const Observations one_cell{BitMatrix(1, 1)};
  const Learner& learner = LearnerFor(options, smallest, one_cell);
  CheckObstacle(learner, smallest, one_cell);
  // These two choose a learner when none is named, so with the wrong one they are at odds.
  for (const auto& [name, given] :
       {std::pair("rate", options.rate.has_value()), {"epochs", options.epochs.has_value()}}) {
    if (given && std::ranges::count(learner.options, name) == 0)
      RefuseOption(name, fmt::format("does not apply to {}", learner.title), ReadersOf(name));
  }
}

Diagnostics UnusedOptions(FitOptions options, const Learner* learner) {
  std::vector<std::string_view> read;
  if (!options.tune || NamesSelector(options)) read = SelectorFor(options).options;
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
