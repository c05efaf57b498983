#include "experiments/run/timing_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "report/ruler.h"

namespace boltzlab {
namespace {

std::string ShareText(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "";
}

// "12.3 G".
std::string MetricText(double value) {
  constexpr std::string_view kPrefixes = "kMGTPE";
  std::string prefix;
  for (size_t p = 0; value >= 999.5 && p < kPrefixes.size(); ++p) {
    value /= 1000;
    prefix = {' ', kPrefixes[p]};
  }
  return fmt::format("{:.3g}{}", value, prefix);
}

Grid SharesGrid(const std::string& what, const std::vector<NamedSeconds>& parts, double total) {
  Grid grid{{what, "Wall time", "Share of all work"}};
  for (const auto& [name, seconds] : parts) {
    if (seconds > 0)
      grid.rows.push_back({name, FormatDuration(seconds), ShareText(seconds, total)});
  }
  return grid;
}

// A task's costs when it was computed.
struct TaskCost {
  std::string experiment;
  std::string name;
  double wall_s = 0;
  double cpu_s = 0;
  double added_bytes = 0;
};

std::vector<TaskCost> CostsOf(const Table& timing) {
  std::vector<TaskCost> costs;
  for (size_t r = 0; r < timing.size(); ++r) {
    costs.push_back({timing.Text(r, "experiment"), timing.Text(r, "task"),
                     timing.Number(r, "first_wall_s"), timing.Number(r, "first_cpu_s"),
                     timing.Number(r, "added_bytes")});
  }
  return costs;
}

std::vector<TaskCost> ByExperiment(const std::vector<TaskCost>& tasks) {
  std::map<std::string, TaskCost> sums;
  for (const TaskCost& task : tasks) {
    TaskCost& sum = sums[task.experiment];
    sum.name = task.experiment;
    sum.wall_s += task.wall_s;
    sum.cpu_s += task.cpu_s;
    sum.added_bytes += task.added_bytes;
  }
  std::vector<TaskCost> costs;
  for (const auto& [name, sum] : sums) costs.push_back(sum);
  return costs;
}

// The `count` with the most of `measure`.
Grid CostsGrid(const std::string& what, std::vector<TaskCost> costs, double TaskCost::* measure,
               size_t count, double cpu_s) {
  std::ranges::stable_sort(costs, std::greater(), measure);
  costs.resize(std::min(count, costs.size()));
  Grid grid{{what, "CPU time", "Share", "Wall time", "Raised peak memory by"}};
  for (const TaskCost& cost : costs) {
    if (cost.*measure <= 0) break;
    grid.rows.push_back({cost.name, FormatDuration(cost.cpu_s), ShareText(cost.cpu_s, cpu_s),
                         FormatDuration(cost.wall_s),
                         cost.added_bytes > 0 ? FormatBytes(cost.added_bytes) : ""});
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
  // gnuplot's own ticks overprint at four digits.
  constexpr size_t kMostTicks = 6;
  const double step = RoundStep(std::max(record.timing.wall_s, 1e-3) / kMostTicks);
  for (size_t t = 0; t <= kMostTicks; ++t) panel.x.ticks.push_back(static_cast<double>(t) * step);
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

Paragraph TimingOverview(const RunRecord& record) {
  const TimingSummary& summary = record.timing;
  double critical = 0;
  for (const NamedSeconds& task : summary.critical_path) critical += task.seconds;
  const std::string cpu =
      summary.cpu_s > 0 ? fmt::format(" and {} of CPU time", FormatDuration(summary.cpu_s)) : "";
  return {fmt::format(
      "The graph took {} of wall time{}. It ran on {} thread{} ({}), idle for {:.1f}% of the time. "
      "It "
      "computed {} tasks and took {} from the store; saving results took {}. Peak memory was {}. "
      "All "
      "tasks together are {} of work, counting a stored one as it was when computed, and the "
      "critical path is {}.",
      FormatDuration(summary.wall_s), cpu, record.threads, record.threads == 1 ? "" : "s",
      record.scheduler, 100 * summary.idle_share, summary.computed, summary.cached,
      FormatDuration(summary.store_s), FormatBytes(summary.peak_bytes),
      FormatDuration(summary.work_s()), FormatDuration(critical))};
}

std::vector<Block> KernelBlocks(const TimingSummary& summary, double cpu_s) {
  if (summary.kernels.empty()) return {SharesGrid("Kernel", summary.by_kernel, summary.work_s())};
  return {Paragraph{"Work is what the textbook algorithm would need. The peak is what one core of "
                    "this machine did in a loop of nothing else, when the run ended. A kernel that "
                    "skips zeros, looks up sums or works in narrow integers can pass it."},
          KernelGrid(summary.kernels, cpu_s)};
}

std::vector<Block> ThreadBlocks(const RunRecord& record, const Table& timing) {
  const TimingSummary& summary = record.timing;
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
  return {SharesGrid("Task on the critical path", summary.critical_path, summary.work_s()), figure,
          prediction};
}

}  // namespace

Grid KernelGrid(std::span<const KernelUse> kernels, double cpu_s) {
  Grid grid{{"Kernel", "CPU time", "Share", "Calls", "Work", "A second", "Of the peak"}};
  double inside = 0;
  for (const KernelUse& use : kernels) inside += use.cpu_s;
  // A task's CPU time leaves out the threads that helped its kernels.
  const double whole = std::max(cpu_s, inside);
  for (const KernelUse& use : kernels) {
    grid.rows.push_back({use.name, FormatDuration(use.cpu_s), ShareText(use.cpu_s, whole),
                         MetricText(use.calls), MetricText(use.work) + " " + use.unit,
                         MetricText(use.rate()), ShareText(use.rate(), use.peak_rate)});
  }
  grid.rows.push_back({"outside any kernel", FormatDuration(whole - inside),
                       ShareText(whole - inside, whole), "", "", "", ""});
  return grid;
}

Section TimingSection(const RunRecord& record, const Table& timing) {
  Section section{"where-the-time-went", "Where the time went", {TimingOverview(record)}};
  const auto add = [&](const std::vector<Block>& blocks) {
    section.blocks.insert(section.blocks.end(), blocks.begin(), blocks.end());
  };
  if (const std::string warning = record.timing.BusyWarning(); !warning.empty()) {
    add({Paragraph{"Warning: " + warning + "."}});
  }
  const std::vector<TaskCost> tasks = CostsOf(timing);
  double cpu_s = 0;
  for (const TaskCost& task : tasks) cpu_s += task.cpu_s;
  add({CostsGrid("Experiment", ByExperiment(tasks), &TaskCost::cpu_s, SIZE_MAX, cpu_s),
       Heading{"The costliest tasks"},
       Paragraph{"To run one alone, with this run's profile and settings: boltzlab profile TASK."},
       CostsGrid("Slowest", tasks, &TaskCost::cpu_s, 10, cpu_s)});
  const Grid memory = CostsGrid("Most memory", tasks, &TaskCost::added_bytes, 3, cpu_s);
  if (!memory.rows.empty()) add({memory});
  add({Heading{"Kernels"}});
  add(KernelBlocks(record.timing, cpu_s));
  add({Heading{"Threads"}});
  add(ThreadBlocks(record, timing));
  return section;
}

}  // namespace boltzlab
