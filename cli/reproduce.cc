#include <fmt/format.h>

#include <cmath>
#include <map>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/job_flags.h"
#include "cli/ranks.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/kernels/machine_limits.h"
#include "experiments/harness/forecast.h"
#include "experiments/harness/lone_tasks.h"
#include "experiments/run/merge.h"

namespace boltzlab {
namespace {

struct ReproduceFlags : JobFlags {
  std::string out = "results/latest";
  uint64_t threads = UsableCores();
  std::string scheduler = "tbb";
  bool dry_run = false;
  bool fresh = false;
  std::string shard;
};

ExecuteOptions ExecuteOptionsOf(const ReproduceFlags& flags) {
  return {.kernels = flags.ChosenKernels(),
          .scheduler = flags.scheduler == "tbb" ? Scheduler::kTbb : Scheduler::kOpenMp,
          .threads = flags.threads,
          .fresh = flags.fresh};
}

DataOptions DataOptionsOf(const ReproduceFlags& flags) {
  DataOptions options = flags.ChosenData();
  if (flags.dry_run && !flags.offline) {
    options.offline = true;
    options.require = false;  // The real run would download it.
  }
  return options;
}

void ParseShard(const std::string& text, RunRecord& record) {
  std::vector<double> numbers;
  for (const std::string& part : Split(text, '/'))
    numbers.push_back(ParseNumber(part).value_or(-1));
  if (numbers.size() != 2 || text.find_first_not_of("0123456789/") != std::string::npos ||
      numbers[0] < 0 || numbers[0] >= numbers[1] || numbers[1] > kMaxShards) {
    throw InputError("--shard takes I/N with 0 <= I < N <= {}, not '{}'", kMaxShards, text);
  }
  record.shard_index = static_cast<size_t>(numbers[0]);
  record.shard_count = static_cast<size_t>(numbers[1]);
}

void PrintDryRun(const Job& job, const Store& store, const ExecuteOptions& options) {
  const Execution survey = Survey(job.graph, store, options);
  std::vector<bool> pending;
  for (const TaskOutcome& outcome : survey.outcomes)
    pending.push_back(outcome.state == TaskState::kPending);
  LoneTasks tasks(job.graph, store, options.kernels);
  const Forecast forecast =
      ForecastRun(job.graph, pending, [&](size_t node) { return tasks.Run(node).cpu_s; });

  Grid grid{{"Experiment", "To compute", "Stored", "CPU time, roughly"}};
  double total_s = 0;
  for (const std::string& experiment : job.record.experiments) {
    std::map<TaskState, size_t> counts;
    double seconds = 0;
    for (size_t i = 0; i < job.graph.nodes.size(); ++i) {
      if (job.graph.nodes[i].study() != experiment) continue;
      ++counts[survey.outcomes[i].state];
      seconds += forecast.seconds[i];
    }
    total_s += seconds;
    grid.rows.push_back({experiment, std::to_string(counts[TaskState::kPending]),
                         std::to_string(counts[TaskState::kCached]), FormatDuration(seconds)});
  }
  Print(ToPlainText({grid, Heading{fmt::format("Would compute {} tasks and take {} from the store.",
                                               survey.Count(TaskState::kPending),
                                               survey.Count(TaskState::kCached))}}));
  if (forecast.timed == 0 && total_s == 0) return;
  Print(fmt::format(
      "That is about {} of CPU time, or {} with --threads {}, going by {} of the tasks, "
      "which took {} here.\n",
      FormatDuration(total_s),
      FormatDuration(SimulateGraph(job.graph, forecast.seconds, options.threads)), options.threads,
      forecast.timed, FormatDuration(forecast.spent_s)));
}

ExitStatus Reproduce(ReproduceFlags flags) {
  StopAtOnceWhenInterrupted();
  flags.job.only = SplitNames(flags.job.only);
  ExecuteOptions options = ExecuteOptionsOf(flags);
  const DataOptions data = DataOptionsOf(flags);
  RunRecord record = Describe(flags.job, options.kernels);
  if (!flags.shard.empty()) ParseShard(flags.shard, record);
  if (flags.shard.empty() && !flags.dry_run && LaunchedAsRanks()) {
    return ReproduceAsRank(record, data, options, flags.out);
  }

  std::optional<RunFolder> folder;
  if (!flags.dry_run) folder.emplace(flags.out);
  const Job job = PlanJob(record, data);
  if (record.shard_count > 0)
    options.selected = ShardOf(job.graph, record.shard_index, record.shard_count);
  if (folder) {
    Notice(fmt::format("profile {}, seed {}, kernels {}, threads {}", record.profile, record.seed,
                       record.kernel_target, options.threads));
    return Complete(job, options, *folder);
  }
  PrintDryRun(job, Store(flags.out), options);
  return ExitStatus::kDone;
}

}  // namespace

Command ReproduceCommand() {
  const auto flags = std::make_shared<ReproduceFlags>();
  Command command{
      "reproduce",
      "Run the experiments of both papers, and say which claims hold",
      {"boltzlab reproduce --profile smoke --offline",
       "boltzlab reproduce --only vbm --set vbm.replicates=50",
       "boltzlab reproduce --only vrbm --vary vrbm.hidden=2,5",
       "mpirun -n 4 boltzlab reproduce --profile deep"},
      {{"out", &flags->out, "The folder to write to, and to resume from"},
       {"threads", &flags->threads, "Threads; by default all that the process may use", {1, 4096}},
       {"scheduler",
        &flags->scheduler,
        "A flow graph (tbb), or fork and join by levels",
        {},
        {"tbb", "openmp"}},
       {"dry-run", &flags->dry_run,
        "Say what would run, and time a few tasks to say how long; write and download nothing"},
       {"fresh", &flags->fresh, "Compute again what the store already has"},
       {"shard", &flags->shard, "I/N: run share I (from 0) of N, for 'boltzlab merge'"}},
      {},
      [flags] { return Reproduce(*flags); }};
  flags->AddTo(command);
  return command;
}

}  // namespace boltzlab
