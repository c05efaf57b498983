#include "experiments/run/timing_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "experiments/harness/forecast.h"

namespace boltzlab {
namespace {

// Families are listed until they make up this share of the time.
constexpr double kNamedShare = 0.95;

std::string ShareText(double part, double whole) {
  return part > 0 && whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "";
}

// "12.3 G".
std::string MetricText(double value) {
  constexpr std::string_view kPrefixes = "kMGTPE";
  std::string prefix;
  for (size_t p = 0; value >= 999.5 && p < kPrefixes.size(); ++p) {
    value /= 1000;
    prefix = {' ', kPrefixes[p]};
  }
  return value > 0 ? fmt::format("{:.3g}{}", value, prefix) : "";
}

// What some tasks took when they were computed.
struct Cost {
  std::string name;
  size_t tasks = 0;
  double wall_s = 0;
  double cpu_s = 0;
  double outside_s = 0;  // Of any kernel.
  double added_bytes = 0;
  std::map<std::string, double> kernels;  // Each task's time in kernels, under its main one.
};

// Of the tasks to which `name_of` gives one name, those with the most of `measure` first.
template <class NameOfTask>
std::vector<Cost> CostsBy(const Table& timing, NameOfTask name_of, double Cost::* measure) {
  std::map<std::string, Cost> sums;
  for (size_t r = 0; r < timing.size(); ++r) {
    const std::string name = name_of(timing.Text(r, "task"));
    Cost& sum = sums.try_emplace(name, Cost{name}).first->second;
    ++sum.tasks;
    sum.wall_s += timing.Number(r, "first_wall_s");
    sum.cpu_s += timing.Number(r, "first_cpu_s");
    sum.outside_s += timing.Number(r, "first_cpu_s") - timing.Number(r, "kernel_cpu_s");
    sum.added_bytes += timing.Number(r, "added_bytes");
    sum.kernels[timing.Text(r, "main_kernel")] += timing.Number(r, "kernel_cpu_s");
  }
  std::vector<Cost> costs;
  for (auto& [name, sum] : sums) costs.push_back(std::move(sum));
  std::ranges::stable_sort(costs, std::greater(), measure);
  return costs;
}

// The first `count` at most, and no more than make up kNamedShare of `cpu_s`.
Grid CostsGrid(const std::string& what, const std::vector<Cost>& costs, size_t count,
               double cpu_s) {
  Grid grid{{what, "Tasks", "CPU time", "Share", "Running share", "Main kernel", "Outside kernels",
             "Summed wall time", "Summed rises of peak memory"}};
  double so_far = 0;
  for (const Cost& cost : std::span(costs).first(std::min(count, costs.size()))) {
    if (count == SIZE_MAX && so_far >= kNamedShare * cpu_s) break;
    so_far += cost.cpu_s;
    const auto main = std::ranges::max_element(cost.kernels, {}, [](auto& k) { return k.second; });
    grid.rows.push_back({cost.name, std::to_string(cost.tasks), FormatDuration(cost.cpu_s),
                         ShareText(cost.cpu_s, cpu_s), ShareText(so_far, cpu_s), main->first,
                         main->first.empty() ? "" : FormatDuration(cost.outside_s),
                         FormatDuration(cost.wall_s),
                         cost.added_bytes > 0 ? FormatBytes(cost.added_bytes) : ""});
  }
  return grid;
}

Panel Timeline(const RunRecord& record, const Table& computed) {
  Panel panel{"What each thread ran",
              {.label = "time (s)", .range = {{0, record.timing.wall_s}}},
              {.label = "thread",
               .range = {{-0.5, static_cast<double>(record.threads) - 0.5}},
               .whole = true}};
  for (const std::string& study : record.experiments) {
    const Table tasks = computed.Where({{"experiment", study}});
    std::map<std::pair<double, double>, double> ends;  // By thread and start.
    for (size_t r = 0; r < tasks.size(); ++r) {
      const double start = tasks.Number(r, "start_s");
      ends[{tasks.Number(r, "thread"), start}] = start + tasks.Number(r, "wall_s");
    }
    // Tasks that follow each other on a thread become one bar.
    std::vector<Point> bars;
    for (const auto& [place, end] : ends) {
      const auto [thread, start] = place;
      if (bars.empty() || bars.back().x != thread ||
          start - bars.back().y.high > record.timing.wall_s / 1000) {
        bars.push_back(At(thread, start));
      }
      bars.back().y.high = end;
    }
    panel.series.push_back({study, NthInk(panel.series.size()), Mark::kSpans, bars});
  }
  return panel;
}

Section ThreadsSection(const RunRecord& record, const Table& timing) {
  Panel prediction{"Predicted speed-up (not measured)",
                   {"cores", true},
                   {"speed-up over one core", true},
                   {{"predicted", kBlue}, {"ideal", kGrey, Mark::kDashed}}};
  for (const SpeedUp& speed_up : record.timing.predicted) {
    const auto cores = static_cast<double>(speed_up.cores);
    prediction.x.ticks.push_back(cores);
    prediction.series[0].points.push_back(At(cores, speed_up.graph));
    prediction.series[1].points.push_back(At(cores, cores));
  }
  Grid path{{"Task on the critical path", "Wall time"}};
  for (const auto& [name, seconds] : record.timing.critical_path) {
    path.rows.push_back({name, FormatDuration(seconds)});
  }
  return {
      "threads",
      "Threads",
      {Figure{"timing",
              "The timeline is measured; trace.json shows it task by task in Perfetto. The "
              "speed-up is a prediction: it replays the measured task times on more cores, and "
              "knows nothing of memory bandwidth, clock speed or the parallel loops inside tasks.",
              {Timeline(record, timing.Where({{"cached", 0}})), prediction}},
       path}};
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

Document TimingPage(const RunRecord& record, const Table& timing) {
  const TimingSummary& summary = record.timing;
  const auto study_of = [](const std::string& task) { return task.substr(0, task.find('/')); };
  const std::vector<Cost> studies = CostsBy(timing, study_of, &Cost::cpu_s);
  double cpu_s = 0;
  for (const Cost& study : studies) cpu_s += study.cpu_s;
  Document page{"Where the time went"};
  page.lead.push_back(fmt::format(
      "The run took {} of wall time on {} thread{} ({}), idle for {:.1f}% of it. It computed {} "
      "tasks and took {} from the store; saving results took {}. Peak memory was {}. All tasks "
      "together "
      "are {} of CPU time, counting a stored one as it was when computed.",
      FormatDuration(summary.wall_s), record.threads, record.threads == 1 ? "" : "s",
      record.scheduler, 100 * summary.idle_share, summary.computed, summary.cached,
      FormatDuration(summary.store_s), FormatBytes(summary.peak_bytes), FormatDuration(cpu_s)));
  if (const std::string warning = summary.BusyWarning(); !warning.empty()) {
    page.lead.push_back("Warning: " + warning + ".");
  }
  page.sections = {
      {"experiments", "By experiment", {CostsGrid("Experiment", studies, studies.size(), cpu_s)}},
      {"families",
       "By family of tasks",
       {Paragraph{
            fmt::format("The tasks of a family differ only in the numbers that the stars stand "
                        "for. These are the costliest families, up to {:.0f}% of the time.",
                        100 * kNamedShare)},
        CostsGrid("Family", CostsBy(timing, TaskFamily, &Cost::cpu_s), SIZE_MAX, cpu_s)}},
      {"tasks",
       "Single tasks",
       {Paragraph{"To run one alone, with this run's profile and settings: boltzlab profile TASK."},
        CostsGrid("Slowest", CostsBy(timing, std::identity(), &Cost::cpu_s), 5, cpu_s),
        CostsGrid("Most memory", CostsBy(timing, std::identity(), &Cost::added_bytes), 3, cpu_s)}},
      {"kernels",
       "Kernels",
       {Paragraph{
            "Work is what the textbook algorithm would need. The peak is what one core of this "
            "machine did in a loop of nothing else, when the run ended. A kernel that skips "
            "zeros, looks up sums or works in narrow integers can pass it. The table of "
            "families says whose the time outside kernels is."},
        KernelGrid(summary.kernels, cpu_s)}},
      ThreadsSection(record, timing)};
  return page;
}

}  // namespace boltzlab
