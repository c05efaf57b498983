#include "core/workflow/fit.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/data_flags.h"
#include "cli/fit_report.h"
#include "cli/output_files.h"
#include "core/analyze/resampling.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/value.h"
#include "core/workflow/cautions.h"

namespace boltzlab {
namespace {

constexpr size_t kResamplesForReport = 200;

struct FitFlags {
  std::string path;
  std::string output;
  std::string report;
  std::string edges;
  std::string graphml;
  std::string spins;
  FitOptions plain;  // For the flags that need no translation.
  std::string selector;
  std::string learner = "auto";
  std::string rule = "and";
  double l2 = NAN;
  double rate = NAN;
  uint64_t epochs = kNotGiven;
  uint64_t resamples = kNotGiven;
  uint64_t seed = 0;
  DataFlags data;

  FitOptions ToOptions() const {
    FitOptions options = plain;
    if (!selector.empty()) options.selector = SelectorNamed(selector);
    options.learner = LearnerNamed(learner);
    options.rule = rule == "or" ? EdgeRule::kOr : EdgeRule::kAnd;
    if (!std::isnan(l2)) options.l2 = l2;
    if (!std::isnan(rate)) options.rate = rate;
    if (epochs != kNotGiven) options.epochs = epochs;
    return options;
  }

  size_t Resamples() const {
    if (resamples == kNotGiven) return report.empty() ? 0 : kResamplesForReport;
    if (resamples > kMaxResamples) {
      throw InputError("--bootstrap is {}, and the limit is {}", resamples, kMaxResamples);
    }
    return resamples;
  }
};

std::vector<std::string> DescribeConstants(const DataTable& data, const BootstrapSummary& bootstrap,
                                           size_t resamples) {
  std::vector<std::string> names;
  for (size_t c = 0; c < data.variables.size(); ++c) {
    if (bootstrap.constant_in[c] > 0) names.push_back(data.variables[c].name);
  }
  if (names.empty()) return {};
  return {fmt::format("constant in some of the {}, where their edges count as 0: {}",
                      Count(resamples, "resample"), QuoteSome(names))};
}

void RunFit(const FitFlags& flags, const Kernels& kernels) {
  const FitOptions options = flags.ToOptions();
  Validate(options, 1);  // What is wrong for any data is said before a long read.
  const size_t resamples = flags.Resamples();
  if (flags.output.empty()) throw InputError("-o needs the name of a file");
  CheckOutputs({flags.output, flags.report, flags.edges, flags.graphml, flags.spins}, flags.path);
  const DataTable data = LoadData(flags.path, flags.data.ToOptions());
  Validate(options, data.variables.size());
  std::vector<std::string> notes = data.notices;
  const auto note = [&](const std::vector<std::string>& lines) {
    NoticeAll(lines);
    notes.insert(notes.end(), lines.begin(), lines.end());
  };
  note(UnusedOptions(options, data.variables.size()));
  note(Cautions(data, PairTables(kernels, data.cells)));

  const Rng rng(flags.seed);
  const auto start = std::chrono::steady_clock::now();
  const Fitted fit = FitModel(kernels, data.cells, options, rng);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  note(DescribeFit(fit, options, data.cells));
  NamedModel model{data.variables, fit.machine};

  if (resamples > 0 && fit.machine.HasVisibleEdges()) {
    Notice(fmt::format("bootstrap: {} of about {} each; --bootstrap sets how many",
                       Count(resamples, "more fit"), FormatDuration(elapsed.count())));
    const BootstrapSummary bootstrap =
        Bootstrap(kernels, data.cells, options, fit.machine, resamples, rng.Fork("bootstrap"));
    model.intervals = bootstrap.intervals;
    note(DescribeConstants(data, bootstrap, resamples));
  } else if (resamples > 0) {
    note({"no bootstrap: there are no edges between variables to give intervals for"});
  }

  OutputFiles files;
  if (!flags.report.empty()) {
    files.Add(flags.report, FitReport(kernels, {data.cells, options, model, resamples, notes},
                                      rng.Fork("report")));
  }
  files.Add(flags.output, ToJson(model));
  if (!flags.edges.empty()) files.Add(flags.edges, EdgesAsCsv(model));
  if (!flags.graphml.empty()) files.Add(flags.graphml, ToGraphMl(model));
  if (!flags.spins.empty()) files.Add(flags.spins, SpinsAsCsv(model));
  files.Commit();
}

}  // namespace

Command FitCommand() {
  const auto flags = std::make_shared<FitFlags>();
  Command command{
      "fit",
      "Fits a Boltzmann machine to a binary table",
      {"boltzlab fit data.csv -o model.json",
       "boltzlab fit ratings.csv --threshold 3 -o model.json --report report.html",
       "boltzlab fit data.csv -o model.json --select l1-ebic --bootstrap 500 --edges edges.csv",
       "boltzlab fit data.csv -o rbm.json --hidden 20"},
      {{"DATA", &flags->path, "A table, or - for standard input", {}, true},
       {"-o,--output", &flags->output, "The model file to write", {}, true},
       {"--select",
        &flags->selector,
        "How edges between variables are chosen (default: l1-ebic with --refit; none with "
        "--hidden)",
        {kSelectorNames.begin(), kSelectorNames.end()}},
       {"--hidden", &flags->plain.hidden, "Hidden units (default: 0)"},
       {"--learner",
        &flags->learner,
        "Default: auto, which is ml up to 20 variables, and pl then pcd above",
        {kLearnerNames.begin(), kLearnerNames.end()}},
       {"--l2", &flags->l2, "Penalty on the weights; 0 for none (default: a weak prior)"},
       {"--alpha", &flags->plain.alpha,
        "The level of cif-htest and cif-conditional (default: 0.05)"},
       {"--gamma", &flags->plain.gamma, "Of l1-ebic; higher is sparser (default: 0.25)"},
       {"--rule",
        &flags->rule,
        "Whether l1-ebic needs an edge at both ends or either (default: and)",
        {"and", "or"}},
       {"--refit", &flags->plain.refit,
        "Fit the edges of l1-ebic again, without the lasso's shrinkage"},
       {"--rate", &flags->rate, "The step size of cd and pcd"},
       {"--epochs", &flags->epochs, "Passes of cd and pcd over the data"},
       {"--batch", &flags->plain.batch, "Rows in a step of cd and pcd (default: 64)"},
       {"--bootstrap", &flags->resamples,
        "Resamples for the edges' intervals (default: 0; 200 with --report)"},
       {"--report", &flags->report, "Write a report, as one HTML page"},
       {"--edges", &flags->edges, "Write the edge list as CSV"},
       {"--graphml", &flags->graphml, "Write the network as GraphML"},
       {"--spins", &flags->spins, "Write the parameters in -1/+1 coding, as CSV"},
       {"--seed", &flags->seed, "Default: 0"}}};
  flags->data.AddTo(command);
  RunOnThreads(command, [flags](const Kernels& kernels) { RunFit(*flags, kernels); });
  return command;
}

}  // namespace boltzlab
