#include "experiments/run/check.h"

#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "core/base/check.h"
#include "core/base/file.h"

namespace boltzlab {
namespace {

constexpr size_t kFailuresShown = 5;  // For each table. The JUnit file has them all.

struct CheckFlags {
  std::string run;
  std::string against;
  CheckOptions options;
  std::string junit;
};

void PrintCheck(const TableCheck& check) {
  const size_t failures = check.failures.size();
  Print(fmt::format("{} {}: {} comparisons\n", failures == 0 ? "ok  " : "FAIL", check.table,
                    check.comparisons));
  for (size_t i = 0; i < std::min(failures, kFailuresShown); ++i) {
    Print(fmt::format("     {}, {}\n", check.table, check.failures[i]));
  }
  if (failures > kFailuresShown)
    Print(fmt::format("     and {} more\n", failures - kFailuresShown));
  for (const std::string& note : check.notes) Print(fmt::format("     note: {}\n", note));
}

ExitStatus Check(CheckFlags flags) {
  flags.options.only = SplitNames(flags.options.only);
  const auto write_junit = [&](const std::vector<TableCheck>& checks) {
    if (!flags.junit.empty()) WriteFile(flags.junit, ToJunit(checks));
  };
  std::vector<TableCheck> checks;
  try {
    checks = CheckRun(flags.run, flags.against, flags.options);
  } catch (const InputError& error) {
    write_junit({{.table = "run.json", .failures = {error.what()}}});
    throw;
  }
  write_junit(checks);
  size_t failed = 0;
  for (const TableCheck& check : checks) {
    PrintCheck(check);
    failed += check.failures.empty() ? 0 : 1;
  }
  Print(fmt::format("tables: {} passed, {} failed\n", checks.size() - failed, failed));
  return failed == 0 ? ExitStatus::kDone : ExitStatus::kFailed;
}

}  // namespace

Command CheckCommand() {
  const auto flags = std::make_shared<CheckFlags>();
  return {"check",
          "Compare a run's tables with a reference; exit 1 on a regression",
          {"boltzlab check results/latest --against results/reference/paper",
           "boltzlab check other-seed --against results/reference/paper --statistical --junit "
           "check.xml"},
          {{"DIR", &flags->run, "The run's folder", {}, true},
           {"--against", &flags->against, "The reference run's folder", {}, true},
           {"--statistical", &flags->options.statistical,
            "Compare means by their standard errors, for another seed or platform"},
           {"--only", &flags->options.only, "Compare these experiments alone"},
           {"--junit", &flags->junit, "Write JUnit XML to this file"}},
          [flags] { return Check(*flags); }};
}

}  // namespace boltzlab
