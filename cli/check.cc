#include "experiments/run/check.h"

#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/output_files.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "experiments/harness/run_folder.h"

namespace boltzlab {
namespace {

struct CheckFlags {
  std::string run;
  std::string against;
  CheckOptions options;
  std::string junit;
};

void CheckJunitPath(const CheckFlags& flags) {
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

ExitStatus Check(CheckFlags flags) {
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

}  // namespace

Command CheckCommand() {
  const auto flags = std::make_shared<CheckFlags>();
  return {"check",
          "Compare a run's tables with a reference; exit 1 on a regression",
          {"boltzlab check results/latest --against results/reference/paper",
           "boltzlab check other-seed --against results/reference/paper --statistical --junit "
           "check.xml"},
          {{"DIR", &flags->run, "The run's folder"},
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
          [flags] { return Check(*flags); }};
}

}  // namespace boltzlab
