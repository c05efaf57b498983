#include <memory>

#include "cli/command.h"
#include "cli/running.h"

namespace boltzlab {

Command ReportCommand() {
  const auto folder = std::make_shared<std::string>();
  return {"report",
          "Redraw a run's figures and reports from its tables",
          {"boltzlab report results/latest"},
          {{"DIR", folder.get(), "The run's folder"}},
          {"DIR"},
          [folder] {
            const FinishedRun run = ReadRun(*folder);
            WriteReport(run, Kernels::Best(), RunFolder(*folder));
            return ExitStatus::kDone;
          }};
}

}  // namespace boltzlab
