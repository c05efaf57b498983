// The commands about the folders and the settings of runs.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/console.h"
#include "cli/output_files.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/kernels/machine_limits.h"
#include "experiments/run/check.h"
#include "experiments/run/diff.h"
#include "experiments/run/merge.h"

namespace boltzlab {
namespace {

struct RunFlags {
  std::string run;
  std::string against;
  std::vector<std::string> shards;
  CheckOptions options;
  std::string junit;
  bool json = false;
  std::string profile = "paper";
};

ExitStatus Merge(const RunFlags& flags) {
  StopAtOnceWhenInterrupted();
  const Shards shards({flags.shards.begin(), flags.shards.end()});
  for (const std::string& shard : flags.shards) {
    if (std::error_code ignored; std::filesystem::equivalent(shard, flags.run, ignored)) {
      throw InputError("--out {} is one of the shards; choose another folder", flags.run);
    }
  }
  const RunFolder folder(flags.run);
  shards.CopyResultsTo(Store(folder.path()));
  return Complete(shards.job(), {.threads = UsableCores()}, folder);
}

ExitStatus Report(const RunFlags& flags) {
  const FinishedRun run = ReadRun(flags.run);
  WriteReport(run, Kernels::Best(), RunFolder(flags.run));
  return ExitStatus::kDone;
}

void CheckJunitPath(const RunFlags& flags) {
  for (const std::string& folder : {flags.run, flags.against}) {
    if (!flags.junit.empty() && BelongsToRun(flags.junit, folder)) {
      throw InputError("--junit {} is among the files of the run {}; choose another name",
                       flags.junit, folder);
    }
  }
  CheckOutputs({flags.junit}, {});
}

void WriteJunit(const std::string& path, const std::vector<TableCheck>& checks) {
  if (path.empty()) return;
  OutputFiles files;
  files.Add(path, ToJunit(checks));
  files.Commit();
}

ExitStatus Check(RunFlags flags) {
  flags.options.only = SplitNames(flags.options.only);
  if (flags.options.tolerance < 0 || flags.options.tolerance >= 1) {
    throw InputError("--tolerance is a share of a value, from 0 and below 1, not {}",
                     flags.options.tolerance);
  }
  CheckJunitPath(flags);
  std::vector<TableCheck> checks;
  try {
    checks = CheckRun(flags.run, flags.against, flags.options);
  } catch (const InputError& error) {
    WriteJunit(flags.junit, {{.table = "run.json", .failures = {{error.what()}}}});
    throw;
  }
  WriteJunit(flags.junit, checks);
  if (flags.junit != "-") Print(DescribeChecks(checks));
  return std::ranges::any_of(checks, &TableCheck::failed) ? ExitStatus::kFailed : ExitStatus::kDone;
}

ExitStatus Diff(const RunFlags& flags) {
  Print(DiffRuns(flags.run, flags.against, flags.json));
  return ExitStatus::kDone;
}

ExitStatus ListSettings(const std::string& profile) {
  const Settings settings = DefaultSettings(profile);
  Print(fmt::format("# The version of this file's format.\nversion = {}\n\n", kSettingsVersion));
  for (const Setting& setting : settings.declared()) {
    const char* quote = setting.domain.choices.empty() ? "" : "\"";
    Print(fmt::format("# {} ({})\n# Takes {}.\n{} = {}{}{}\n\n", setting.help,
                      setting.origin == Origin::kOurs ? "our choice" : "from the paper",
                      setting.domain.Describe(), setting.key, quote, settings.Text(setting.key),
                      quote));
  }
  return ExitStatus::kDone;
}

}  // namespace

std::vector<Command> RunCommands() {
  const auto flags = std::make_shared<RunFlags>();
  const Option folder{"DIR", &flags->run, "The run's folder"};
  return {{"merge",
           "Join the shards of a run, and write its tables and report",
           {"boltzlab merge shards/0 shards/1 shards/2 --out results/latest"},
           {{"SHARDS", &flags->shards, "The folders of 'reproduce --shard', in any order"},
            {"out", &flags->run, "The folder to write to"}},
           {"SHARDS", "out"},
           [flags] { return Merge(*flags); }},
          {"report",
           "Redraw a run's figures and reports from its tables",
           {"boltzlab report results/latest"},
           {folder},
           {"DIR"},
           [flags] { return Report(*flags); }},
          {"check",
           "Compare a run's tables with a reference; exit 1 on a regression",
           {"boltzlab check results/latest --against results/reference/paper",
            "boltzlab check other-seed --against results/reference/paper --statistical --junit "
            "check.xml"},
           {folder,
            {"against", &flags->against, "The reference run's folder"},
            {"statistical", &flags->options.statistical,
             "Compare means by their standard errors, for another seed or platform"},
            {"tolerance", &flags->options.tolerance,
             "Let a value, or a mean, move by this share of itself"},
            {"strict", &flags->options.strict,
             "Fail on tables, columns, methods and claims that the reference lacks"},
            {"only", &flags->options.only, "Compare these experiments alone"},
            {"junit", &flags->junit, "Write JUnit XML to this file"}},
           {"DIR", "against"},
           [flags] { return Check(*flags); }},
          {"diff",
           "Show what differs between two runs: settings, verdicts, tables, time and memory",
           {"boltzlab diff results/reference/paper results/latest",
            "boltzlab diff seed-1 seed-2 --json"},
           {{"BEFORE", &flags->run, "A run's folder"},
            {"AFTER", &flags->against, "Another, of any profile, seed or release"},
            {"json", &flags->json, "Print JSON, with every column that changed"}},
           {"BEFORE", "AFTER"},
           [flags] { return Diff(*flags); }},
          {"settings",
           "List every setting with its default and limits, as a file for --config",
           {"boltzlab settings --profile smoke > mine.toml"},
           {{"profile", &flags->profile, "Whose defaults to show", {}, {"smoke", "paper", "deep"}}},
           {},
           [flags] { return ListSettings(flags->profile); }}};
}

}  // namespace boltzlab
