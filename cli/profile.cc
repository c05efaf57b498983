#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/job_flags.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/lone_tasks.h"
#include "experiments/harness/machine_info.h"
#include "experiments/harness/plan.h"
#include "experiments/run/timing_section.h"

namespace boltzlab {
namespace {

struct ProfileFlags : JobFlags {
  std::string task;
  uint64_t repeat = 1;
  std::string from;
};

// Only the task's own experiment is planned, so no other's data is loaded.
Job PlanFor(ProfileFlags flags) {
  const std::string study = flags.task.substr(0, flags.task.find('/'));
  flags.job.only = SplitNames(flags.job.only);
  if (flags.job.only.empty() && study != kVariantsStudy) flags.job.only = {study};
  return PlanJob(Describe(flags.job, flags.ChosenKernels()), flags.ChosenData());
}

std::vector<Text> TimesRow(const std::string& name, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto show = [](double time) { return fmt::format("{:.3f} ms", 1000 * time); };
  return {name, show(seconds.front()), show(seconds[(seconds.size() - 1) / 2]),
          show(seconds.back())};
}

std::vector<Block> ProfileOf(const std::vector<TaskResult>& repeats, const Kernels& kernels) {
  TimingSummary whole;
  std::vector<double> cpu;
  std::vector<double> wall;
  std::vector<const TaskResult*> results;
  for (const TaskResult& result : repeats) {
    whole.cpu_s += cpu.emplace_back(result.cpu_s);
    whole.busy_s += wall.emplace_back(result.wall_s);
    results.push_back(&result);
  }
  if (const std::string warning = whole.BusyWarning(); !warning.empty()) Notice(warning);
  return {
      Grid{{"", "Least", "Median", "Most"},
           {TimesRow("CPU time", cpu), TimesRow("Wall time", wall)}},
      Heading{repeats.size() == 1 ? "Kernels" : "Kernels, over all repeats"},
      KernelGrid(KernelUses(results, kernels), whole.cpu_s),
      Heading{fmt::format("Peak memory was {}, of which the task added {}.",
                          FormatBytes(PeakMemoryBytes()), FormatBytes(repeats[0].added_bytes))}};
}

ExitStatus ProfileTask(const ProfileFlags& flags) {
  std::optional<Store> store;
  if (std::error_code ignored;
      !flags.from.empty() && !is_directory(store.emplace(flags.from).folder(), ignored)) {
    throw InputError("--from {}: there is no store of a run in it", flags.from);
  }
  const Job job = PlanFor(flags);
  const size_t node = FindTask(job.graph, flags.task);
  LoneTasks tasks(job.graph, store, flags.ChosenKernels());
  std::vector<TaskResult> repeats;
  while (repeats.size() < flags.repeat) {
    std::string().swap(repeats.emplace_back(tasks.Run(node)).bytes);
  }
  Print(
      fmt::format("{}: profile {}, seed {}, kernels {}, one thread\n"
                  "Runs: {}. Inputs computed first, and not timed: {}.\n\n",
                  flags.task, job.record.profile, job.record.seed, job.record.kernel_target,
                  flags.repeat, tasks.runs() - flags.repeat));
  Print(ToPlainText(ProfileOf(repeats, flags.ChosenKernels())));
  return ExitStatus::kDone;
}

}  // namespace

Command ProfileCommand() {
  const auto flags = std::make_shared<ProfileFlags>();
  Command command{
      "profile",
      "Run one task alone, and show where its time goes",
      {"boltzlab profile vbm/n10/r0/cd4000/curves --repeat 20",
       "perf record -g build-profile/boltzlab profile vbm/n10/r0/cd4000/curves --repeat 100"},
      {{"TASK", &flags->task, "Its name, as in a run's report or timing.csv"},
       {"repeat", &flags->repeat, "How many times to run it", {1, 1e5}},
       {"from", &flags->from, "A run of this build, whose store may have the task's inputs"}},
      {"TASK"},
      [flags] { return ProfileTask(*flags); }};
  flags->AddTo(command);
  return command;
}

}  // namespace boltzlab
