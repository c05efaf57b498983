#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/ranks.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/kernels/machine_limits.h"
#include "experiments/run/merge.h"

namespace boltzlab {
namespace {

constexpr uint64_t kMaxThreads = 4096;

struct ReproduceFlags {
  JobOptions job;
  std::string out = "results/latest";
  uint64_t threads = UsableCores();
  std::string data;
  std::string corpus;
  bool offline = false;
  bool require_data = false;
  std::string kernels = "auto";
  std::string scheduler = "tbb";
  bool dry_run = false;
  bool fresh = false;
  std::string shard;
};

ExecuteOptions ExecuteOptionsOf(const ReproduceFlags& flags) {
  if (flags.threads == 0 || flags.threads > kMaxThreads) {
    throw InputError("--threads takes 1 to {}, not {}", kMaxThreads, flags.threads);
  }
  const std::optional<Kernels> kernels = flags.kernels == "avx2"        ? Kernels::Avx2()
                                         : flags.kernels == "reference" ? Kernels::Reference()
                                                                        : Kernels::Best();
  if (!kernels) throw InputError("--kernels avx2 needs a processor with AVX2 and FMA");
  return {.kernels = *kernels,
          .scheduler = flags.scheduler == "tbb" ? Scheduler::kTbb : Scheduler::kOpenMp,
          .threads = flags.threads,
          .fresh = flags.fresh};
}

DataOptions DataOptionsOf(const ReproduceFlags& flags) {
  DataOptions options = DataOptionsFromEnvironment(flags.data);
  options.corpus = flags.corpus;
  options.offline = flags.offline || flags.dry_run;
  options.require = flags.require_data && options.offline == flags.offline;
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

void PrintDryRun(const Job& job, const Execution& survey) {
  Grid grid{{"Experiment", "To compute", "Stored", "CPU time, roughly"}};
  for (const std::string& experiment : job.record.experiments) {
    size_t pending = 0;
    size_t cached = 0;
    double cost = 0;
    for (size_t i = 0; i < job.graph.nodes.size(); ++i) {
      if (job.graph.nodes[i].study() != experiment) continue;
      cached += survey.outcomes[i].state == TaskState::kCached ? 1 : 0;
      if (survey.outcomes[i].state != TaskState::kPending) continue;
      ++pending;
      cost += job.graph.nodes[i].cost;
    }
    grid.rows.push_back(
        {experiment, std::to_string(pending), std::to_string(cached), FormatDuration(cost)});
  }
  Print(ToPlainText({grid, Heading{fmt::format("Would compute {} tasks and take {} from the store.",
                                               survey.Count(TaskState::kPending),
                                               survey.Count(TaskState::kCached))}}));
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
  PrintDryRun(job, Survey(job.graph, Store(flags.out), options));
  return ExitStatus::kDone;
}

}  // namespace

Command ReproduceCommand() {
  const auto flags = std::make_shared<ReproduceFlags>();
  std::vector<std::string> names;
  for (const Study& study : AllStudies()) names.push_back(study.name);
  return {"reproduce",
          "Run the experiments of both papers, and say which claims hold",
          {"boltzlab reproduce --profile smoke --offline",
           "boltzlab reproduce --only vbm --set vbm.replicates=50",
           "boltzlab reproduce --only vrbm --vary vrbm.hidden=2,5",
           "mpirun -n 4 boltzlab reproduce --profile deep"},
          {{"--profile",
            &flags->job.profile,
            "Sizes: paper (the default), smoke (seconds) or deep (ten times the replicates)",
            {"smoke", "paper", "deep"}},
           {"--only", &flags->job.only, "Some of " + Join(names, ",")},
           {"--out", &flags->out, "The folder to write to, and to resume from (results/latest)"},
           {"--seed", &flags->job.seed, "The seed of every random stream (1)"},
           {"--threads", &flags->threads, "Threads (all the cores that the process may use)"},
           {"--config", &flags->job.config, "A TOML file of settings"},
           {"--set", &flags->job.assignments,
            "KEY=VALUE, over the file; 'boltzlab settings' lists the keys"},
           {"--vary", &flags->job.variations,
            "KEY=V1,V2: also give the verdicts under each combination of these values"},
           {"--corpus", &flags->corpus, "A binary table of your own, in place of 20 Newsgroups"},
           {"--data", &flags->data,
            "A folder with the corpus, searched before $BOLTZLAB_DATA and the cache"},
           {"--offline", &flags->offline, "Never download the corpus"},
           {"--require-data", &flags->require_data,
            "Refuse to run on a synthetic stand-in for the corpus"},
           {"--kernels",
            &flags->kernels,
            "The widest vectors (auto), AVX2, or plain scalar code",
            {"auto", "avx2", "reference"}},
           {"--scheduler",
            &flags->scheduler,
            "A flow graph (tbb, the default), or fork and join by levels",
            {"tbb", "openmp"}},
           {"--dry-run", &flags->dry_run, "Say what would run; write and download nothing"},
           {"--fresh", &flags->fresh, "Compute again what the store already has"},
           {"--shard", &flags->shard, "I/N: run share I (from 0) of N, for 'boltzlab merge'"}},
          [flags] { return Reproduce(*flags); }};
}

}  // namespace boltzlab
