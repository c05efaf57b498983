#include "cli/running.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/console.h"
#include "cli/progress.h"
#include "core/base/text.h"
#include "experiments/run/article.h"
#include "experiments/run/publish.h"

namespace boltzlab {
namespace {

void Stop(int /*signal*/) {
  static constexpr char kMessage[] =
      "\nboltzlab: interrupted; finished tasks are kept, and the same command resumes\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage, sizeof kMessage - 1);
  _exit(static_cast<int>(ExitStatus::kInterrupted));
}

}  // namespace

std::vector<std::string> SplitNames(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    for (const std::string& name : Split(list, ',')) names.emplace_back(Trim(name));
  }
  return names;
}

void StopAtOnceWhenInterrupted() {
  std::signal(SIGINT, Stop);
  std::signal(SIGTERM, Stop);
  // Past a limit on file size, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

ExecuteOptions WithProgress(ExecuteOptions options) {
  options.on_progress =
      [view = ProgressView(isatty(STDERR_FILENO) != 0)](const Progress& progress) mutable {
        std::fputs(view.Update(progress).c_str(), stderr);
      };
  return options;
}

ExitStatus Complete(const Job& job, const ExecuteOptions& options, const RunFolder& folder) {
  const FinishedRun run = PublishResults(
      job, options, Execute(job.graph, Store(folder.path()), WithProgress(options)), folder);
  const RunRecord& record = run.record;
  if (record.shard_count > 0) {
    Print(
        fmt::format("Shard {}/{} is in {}: computed {} tasks and took {} from the store. Join the "
                    "shards with 'boltzlab merge'.\n",
                    record.shard_index, record.shard_count, folder.path().string(),
                    record.timing.computed, record.timing.cached));
  } else {
    Print(SummaryOf(run));
    WriteReport(run, options.kernels, folder);
  }
  if (const std::string warning = record.timing.BusyWarning(); !warning.empty()) Notice(warning);
  for (const auto& [task, cause] : record.failures)
    Notice(fmt::format("the task {} failed: {}", task, cause));
  return record.failures.empty() ? ExitStatus::kDone : ExitStatus::kFailed;
}

void WriteReport(const FinishedRun& run, const Kernels& kernels, const RunFolder& folder) {
  if (const std::string problem = PublishReport(run, kernels, folder); !problem.empty()) {
    Notice(problem + "; 'boltzlab report' writes the PDF files later");
  }
  Print(fmt::format("Report: {}\n", (folder.path() / "report.html").string()));
}

}  // namespace boltzlab
