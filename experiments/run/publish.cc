#include "experiments/run/publish.h"

#include "experiments/harness/trace.h"
#include "experiments/run/article.h"
#include "report/gnuplot.h"

namespace boltzlab {

FinishedRun PublishResults(const Job& job, const ExecuteOptions& options, Execution execution,
                           const RunFolder& folder) {
  FinishedRun run{
      job.record,
      {SettingsOf(job.record), std::move(execution.tables), TimingTable(job.graph, execution)}};
  RunRecord& record = run.record;
  record.threads = options.threads;
  record.scheduler = options.scheduler == Scheduler::kTbb ? "tbb" : "openmp";
  record.timing = SummarizeTiming(job.graph, execution, options);
  for (size_t i = 0; i < execution.outcomes.size(); ++i) {
    const TaskOutcome& outcome = execution.outcomes[i];
    if (outcome.state == TaskState::kFailed)
      record.failures.push_back({job.graph.nodes[i].name, outcome.error});
  }
  if (record.shard_count == 0) run.results.tables.merge(DerivedTables(run));

  FileSet files = {{"timing.csv", run.results.timing.ToCsv()},
                   {"trace.json", TraceJson(job.graph, execution)}};
  record.rows = {{"timing.csv", run.results.timing.size()}};
  for (const auto& [name, table] : run.results.tables) {
    const std::string file = "tables/" + name + ".csv";
    record.tables.push_back(name);
    record.rows[file] = table.size();
    files[file] = table.ToCsv();
  }
  files["run.json"] = ToJson(record);
  folder.Publish("results", files);
  folder.Publish("report", {});  // An earlier report would describe other results.
  return run;
}

std::vector<std::string> PublishReport(const FinishedRun& run, const Kernels& kernels,
                                       const RunFolder& folder) {
  const Document report = ReportOf(run);
  Drawings drawings = Draw(kernels, report.Figures());
  FileSet files = {{"report.html", ToHtml(report, drawings.panels)},
                   {"report.md", ToMarkdown(report, drawings.panels)}};
  for (auto& [name, content] : drawings.files) files["figures/" + name] = std::move(content);
  folder.Publish("report", files);
  return drawings.problems;
}

}  // namespace boltzlab
