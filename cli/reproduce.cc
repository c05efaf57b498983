// The commands that run the tasks of the experiments: all of them, or one to profile it.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cli/console.h"
#include "cli/ranks.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/kernels/machine_limits.h"
#include "experiments/harness/forecast.h"
#include "experiments/harness/lone_tasks.h"
#include "experiments/harness/plan.h"
#include "experiments/run/merge.h"
#include "experiments/run/timing_section.h"

namespace boltzlab {
namespace {

struct JobFlags {
  JobOptions job;
  std::string data;
  std::string corpus;
  bool offline = false;
  bool require_data = false;
  std::string kernels = "auto";
  // Of `reproduce`.
  std::string out = "results/latest";
  uint64_t threads = UsableCores();
  std::string scheduler = "tbb";
  bool dry_run = false;
  bool fresh = false;
  std::string shard;
  // Of `profile`.
  std::string task;
  uint64_t repeat = 1;
  std::string from;
};

Kernels ChosenKernels(const JobFlags& flags) {
  const std::optional<Kernels> chosen = flags.kernels == "avx2"        ? Kernels::Avx2()
                                        : flags.kernels == "reference" ? Kernels::Reference()
                                                                       : Kernels::Best();
  if (!chosen) throw InputError("--kernels avx2 needs a processor with AVX2 and FMA");
  return *chosen;
}

DataOptions ChosenData(const JobFlags& flags) {
  DataOptions options = DataOptionsFromEnvironment(flags.data);
  options.corpus = flags.corpus;
  options.offline = flags.offline || flags.dry_run;
  // A dry run downloads nothing, though the real run would.
  options.require = flags.require_data && (flags.offline || !flags.dry_run);
  options.notice = Notice;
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

ExitStatus Reproduce(JobFlags flags) {
  StopAtOnceWhenInterrupted();
  flags.job.only = SplitNames(flags.job.only);
  ExecuteOptions options{
      .kernels = ChosenKernels(flags),
      .scheduler = flags.scheduler == "tbb" ? Scheduler::kTbb : Scheduler::kOpenMp,
      .threads = flags.threads,
      .fresh = flags.fresh};
  const DataOptions data = ChosenData(flags);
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

// Only the task's own experiment is planned, so no other's data is loaded.
Job PlanFor(JobFlags flags) {
  const std::string study = flags.task.substr(0, flags.task.find('/'));
  flags.job.only = SplitNames(flags.job.only);
  if (flags.job.only.empty() && study != kVariantsStudy) flags.job.only = {study};
  return PlanJob(Describe(flags.job, ChosenKernels(flags)), ChosenData(flags));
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

ExitStatus ProfileTask(const JobFlags& flags) {
  std::optional<Store> store;
  if (std::error_code ignored;
      !flags.from.empty() && !is_directory(store.emplace(flags.from).folder(), ignored)) {
    throw InputError("--from {}: there is no store of a run in it", flags.from);
  }
  const Job job = PlanFor(flags);
  const size_t node = FindTask(job.graph, flags.task);
  LoneTasks tasks(job.graph, store, ChosenKernels(flags));
  std::vector<TaskResult> repeats;
  while (repeats.size() < flags.repeat) {
    std::string().swap(repeats.emplace_back(tasks.Run(node)).bytes);
  }
  Print(
      fmt::format("{}: profile {}, seed {}, kernels {}, one thread\n"
                  "Runs: {}. Inputs computed first, and not timed: {}.\n\n",
                  flags.task, job.record.profile, job.record.seed, job.record.kernel_target,
                  flags.repeat, tasks.runs() - flags.repeat));
  Print(ToPlainText(ProfileOf(repeats, ChosenKernels(flags))));
  return ExitStatus::kDone;
}

}  // namespace

std::vector<Command> JobCommands() {
  const auto flags = std::make_shared<JobFlags>();
  std::vector<std::string> names;
  for (const Study& study : AllStudies()) names.push_back(study.name);
  const std::vector<Option> shared = {
      {"profile",
       &flags->job.profile,
       "Sizes: those of the papers, smoke (seconds) or deep (ten times the replicates)",
       {},
       {"smoke", "paper", "deep"}},
      {"only", &flags->job.only, "Some of " + Join(names, ",")},
      {"seed", &flags->job.seed, "The seed of every random stream"},
      {"config", &flags->job.config, "A TOML file of settings"},
      {"set", &flags->job.assignments,
       "KEY=VALUE, over the file; 'boltzlab settings' lists the keys"},
      {"vary", &flags->job.variations,
       "KEY=V1,V2: also give the verdicts under each combination of these values"},
      {"corpus", &flags->corpus, "A binary table of your own, in place of 20 Newsgroups"},
      {"data", &flags->data,
       "A folder with the corpus, searched before $BOLTZLAB_DATA and the cache"},
      {"offline", &flags->offline, "Never download the corpus"},
      {"require-data", &flags->require_data,
       "Refuse to run on a synthetic stand-in for the corpus"},
      {"kernels",
       &flags->kernels,
       "The widest vectors (auto), AVX2, or plain scalar code",
       {},
       {"auto", "avx2", "reference"}}};
  std::vector<Command> commands = {
      {"reproduce",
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
       [flags] { return Reproduce(*flags); }},
      {"profile",
       "Run one task alone, and show where its time goes",
       {"boltzlab profile vbm/n10/r0/cd4000/curves --repeat 20",
        "perf record -g build-profile/boltzlab profile vbm/n10/r0/cd4000/curves --repeat 100"},
       {{"TASK", &flags->task, "Its name, as in a run's report or timing.csv"},
        {"repeat", &flags->repeat, "How many times to run it", {1, 1e5}},
        {"from", &flags->from, "A run of this build, whose store may have the task's inputs"}},
       {"TASK"},
       [flags] { return ProfileTask(*flags); }}};
  for (Command& command : commands)
    command.flags.insert(command.flags.begin(), shared.begin(), shared.end());
  return commands;
}

}  // namespace boltzlab
