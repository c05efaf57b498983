#include "experiments/run/run_sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace boltzlab {
namespace {

Grid SharesGrid(const std::string& what, std::vector<NamedSeconds> parts, double total) {
  std::erase_if(parts, [](const NamedSeconds& part) { return part.seconds <= 0; });
  Grid grid{{what, "Time", "Share of all work"}};
  for (const auto& [name, seconds] : parts) {
    grid.rows.push_back(
        {name, FormatDuration(seconds), fmt::format("{:.1f}%", 100 * seconds / total)});
  }
  return grid;
}

// Tasks of one study that follow each other on a thread become one bar.
Series Spans(const Table& computed, const std::string& study, Ink ink, double resolution) {
  const Table tasks = computed.Where({{"experiment", study}});
  std::vector<Point> points;
  for (size_t r = 0; r < tasks.size(); ++r) {
    const double start = tasks.Number(r, "start_s");
    points.push_back(
        {tasks.Number(r, "thread"), {start, start, start + tasks.Number(r, "wall_s")}});
  }
  std::ranges::sort(points, {}, [](const Point& point) { return std::pair(point.x, point.y.low); });
  Series series{study, ink, Mark::kSpans};
  for (const Point& point : points) {
    Point* last = series.points.empty() ? nullptr : &series.points.back();
    if (last != nullptr && last->x == point.x && point.y.low - last->y.high < resolution) {
      last->y.high = point.y.high;
    } else {
      series.points.push_back(point);
    }
  }
  return series;
}

Panel Timeline(const RunRecord& record, const Table& computed) {
  Panel panel{"What each thread ran",
              {.label = "time (s)", .range = {{0, record.timing.wall_s}}},
              {.label = "thread", .range = {{-0.5, static_cast<double>(record.threads) - 0.5}}}};
  for (size_t thread = 0; thread < record.threads; thread += 1 + record.threads / 9) {
    panel.y.ticks.push_back(static_cast<double>(thread));
  }
  for (size_t e = 0; e < record.experiments.size(); ++e) {
    panel.series.push_back(
        Spans(computed, record.experiments[e], NthInk(e), record.timing.wall_s / 1000));
  }
  return panel;
}

Panel Prediction(const TimingSummary& timing) {
  Panel panel{
      "Predicted speed-up (not measured)",
      {"cores", true},
      {"speed-up over one core", true},
      {{"flow graph (tbb)", kBlue}, {"levels (openmp)", kOrange}, {"ideal", kGrey, Mark::kDashed}}};
  for (const SpeedUp& speed_up : timing.predicted) {
    const auto cores = static_cast<double>(speed_up.cores);
    panel.x.ticks.push_back(cores);
    panel.series[0].points.push_back(At(cores, speed_up.graph));
    panel.series[1].points.push_back(At(cores, speed_up.levels));
    panel.series[2].points.push_back(At(cores, cores));
  }
  panel.y.ticks = panel.x.ticks;
  return panel;
}

}  // namespace

Section SettingsSection(const Settings& settings, std::span<const std::string> studies) {
  Grid grid{{"Setting", "Value", "From", "Meaning"}, {}, true};
  for (const Setting& setting : settings.declared()) {
    if (std::ranges::count(studies, Split(setting.key, '.')[0]) == 0) continue;
    grid.rows.push_back({setting.key, ReplaceAll(settings.Text(setting.key), ",", ", "),
                         setting.origin == Origin::kOurs ? "our choice" : "the paper",
                         setting.help});
  }
  return {
      "settings",
      "Our choices of settings",
      {Paragraph{"The papers leave the settings marked \"our choice\" open. For the others, the "
                 "default of the paper profile is the paper's value."},
       grid}};
}

Section TimingSection(const RunRecord& record, const Table& timing) {
  const TimingSummary& summary = record.timing;
  const double work = summary.work_s();
  std::vector<NamedSeconds> kernels = summary.by_kernel;
  double outside = work;
  for (const NamedSeconds& kernel : kernels) outside -= kernel.seconds;
  kernels.push_back({"outside any kernel", outside});
  double critical = 0;
  for (const NamedSeconds& task : summary.critical_path) critical += task.seconds;

  Figure figure{
      "timing",
      "The timeline is measured; trace.json shows it task by task in Perfetto. The speed-up "
      "is a prediction: it replays the measured task times on more cores, and knows nothing "
      "of memory bandwidth, clock speed or the parallel loops inside tasks."};
  const Table computed = timing.Where({{"cached", 0}});
  if (!computed.empty()) figure.panels.push_back(Timeline(record, computed));
  figure.panels.push_back(Prediction(summary));
  Grid prediction{{"Cores", "Predicted speed-up, flow graph", "Predicted speed-up, levels"}};
  for (const SpeedUp& speed_up : summary.predicted) {
    prediction.rows.push_back({std::to_string(speed_up.cores),
                               fmt::format("{:.1f}", speed_up.graph),
                               fmt::format("{:.1f}", speed_up.levels)});
  }
  return {
      "where-the-time-went",
      "Where the time went",
      {Paragraph{fmt::format("The graph ran for {} on {} threads ({}), which were idle for {:.1f}% "
                             "of that. It computed "
                             "{} tasks and took {} from the store; saving results took {}. Peak "
                             "memory was {}. All tasks "
                             "together are {} of work, counting a stored one as it was when "
                             "computed, and the critical "
                             "path is {}.",
                             FormatDuration(summary.wall_s), record.threads, record.scheduler,
                             100 * summary.idle_share, summary.computed, summary.cached,
                             FormatDuration(summary.store_s), FormatBytes(summary.peak_bytes),
                             FormatDuration(work), FormatDuration(critical))},
       SharesGrid("Experiment", summary.by_experiment, work), SharesGrid("Kernel", kernels, work),
       SharesGrid("Task on the critical path", summary.critical_path, work), figure, prediction}};
}

Section ProvenanceSection(const RunRecord& record) {
  const BuildInfo& build = record.build;
  Grid grid{{"Item", "Value"},
            {{"Program", fmt::format("boltzlab {}, commit {}{}", build.version, build.commit,
                                     build.dirty ? ", with uncommitted changes" : "")},
             {"Code digest", build.code_digest},
             {"Run", fmt::format("profile {}, seed {}", record.profile, record.seed)},
             {"Built with", build.compiler + ", " + build.libraries},
             {"Processor", fmt::format("{}, kernels {}", record.cpu, record.kernel_target)}},
            true};
  for (const auto& [name, data] : record.data) {
    grid.rows.push_back({"Data " + name, fmt::format("{}, {} x {}, SHA-256 {}", data.label,
                                                     data.rows, data.columns, data.digest)});
  }
  return {"provenance", "Provenance", {grid}};
}

}  // namespace boltzlab
