#include "experiments/run/publish.h"

#include "core/base/check.h"
#include "experiments/run/article.h"
#include "report/figure_file.h"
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

std::string PublishReport(const FinishedRun& run, const Kernels& kernels, const RunFolder& folder) {
  FileSet files;
  std::vector<Figure> figures;
  for (const auto& [name, page] : ReportOf(run)) {
    files[name + ".html"] = ToHtml(page);
    files[name + ".md"] = ToMarkdown(page);
    for (const Section& section : page.sections) {
      for (const Block& block : section.blocks) {
        if (const auto* figure = std::get_if<Figure>(&block)) figures.push_back(*figure);
      }
    }
  }
  std::vector<FileSet> drawn(figures.size());
  std::vector<std::string> problems(figures.size() + 1);
  kernels.ForEach(figures.size(), [&](size_t f) {
    const auto& [name, caption, panels, columns] = figures[f];
    drawn[f] = GnuplotFiles(figures[f]);
    const std::string& svg = drawn[f][name + ".svg"] = DrawPanels(
        panels, columns, kPanelWidth * static_cast<double>(std::max<size_t>(columns, 2)));
    try {
      drawn[f].emplace(name + ".pdf", FigureFile(svg, FigureFormat::kPdf));
    } catch (const InputError& error) {
      problems[f] = error.what();
    }
  });
  for (FileSet& own : drawn) {
    for (auto& [name, content] : own) files["figures/" + name] = std::move(content);
  }
  folder.Publish("report", files);
  return std::ranges::max(problems);
}

}  // namespace boltzlab
