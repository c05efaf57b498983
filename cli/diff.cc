#include "experiments/run/diff.h"

#include <memory>

#include "cli/command.h"
#include "cli/console.h"

namespace boltzlab {
namespace {

struct DiffFlags {
  std::string before;
  std::string after;
  bool json = false;
};

}  // namespace

Command DiffCommand() {
  const auto flags = std::make_shared<DiffFlags>();
  return {"diff",
          "Show what differs between two runs: settings, verdicts, tables, time and memory",
          {"boltzlab diff results/reference/paper results/latest",
           "boltzlab diff seed-1 seed-2 --json"},
          {{"BEFORE", &flags->before, "A run's folder"},
           {"AFTER", &flags->after, "Another, of any profile, seed or release"},
           {"json", &flags->json, "Print JSON, with every column that changed"}},
          {"BEFORE", "AFTER"},
          [flags] {
            const RunDiff diff = DiffRuns(flags->before, flags->after);
            Print(flags->json ? ToJson(diff) : ToPlainText(diff));
            return ExitStatus::kDone;
          }};
}

}  // namespace boltzlab
