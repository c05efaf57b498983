#include "cli/ranks.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <exception>
#include <set>
#include <thread>

#include "cli/console.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/digest.h"

#ifdef BOLTZLAB_HAVE_MPI
#include <mpi.h>
#endif

namespace boltzlab {

bool LaunchedAsRanks() {
  // A PMIx launcher, such as srun --mpi=pmix, gives the rank but need not give the size.
  const bool pmix = std::getenv("PMIX_RANK") != nullptr;
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size == nullptr) size = std::getenv("PMI_SIZE");
  if (size == nullptr && pmix) size = std::getenv("SLURM_STEP_NUM_TASKS");
  return size == nullptr ? pmix : ParseNumber(size).value_or(0) > 1;
}

#ifdef BOLTZLAB_HAVE_MPI
namespace {

class World {
 public:
  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  // A rank that fails must not wait for the others. The launcher ends them when it exits.
  ~World() {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  int rank() const { return rank_; }
  int size() const { return size_; }

 private:
  int rank_ = 0;
  int size_ = 1;
};

void Send(const std::string& bytes, int to) {
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

std::string Receive(int from) {
  MPI_Status status{};
  // MPI's own wait spins, on a core that another rank could use.
  for (int arrived = 0; MPI_Iprobe(from, 0, MPI_COMM_WORLD, &arrived, &status), arrived == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::string bytes(size, '\0');
  MPI_Recv(bytes.data(), size, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return bytes;
}

// The keys cover the settings, the seed, the data, the kernel family and the code.
std::string Fingerprint(const Graph& graph) {
  std::string keys;
  for (const Node& node : graph.nodes) keys += node.key;
  return Sha256(keys);
}

// Of the rank's shard, the units that the root does not have whole.
std::vector<bool> Wanted(const Graph& graph, const Execution& at_root, int rank, int ranks) {
  std::set<std::string> unfinished;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (at_root.outcomes[i].state == TaskState::kPending) unfinished.insert(graph.nodes[i].unit);
  }
  std::vector<bool> wanted = ShardOf(graph, rank, ranks);
  for (size_t i = 0; i < wanted.size(); ++i)
    wanted[i] = wanted[i] && unfinished.contains(graph.nodes[i].unit);
  return wanted;
}

// Each result travels as its node's index and then its bytes. An empty message ends them.
void Work(const Job& job, ExecuteOptions options, const Store& store) {
  Send(Fingerprint(job.graph), 0);
  const std::string orders = Receive(0);
  if (orders.empty()) return;  // The ranks disagree.
  options.selected = Decode<std::vector<bool>>(orders);
  Execute(job.graph, store, options);
  for (size_t i = 0; i < options.selected.size(); ++i) {
    if (const auto result =
            options.selected[i] ? store.Load(job.graph.nodes[i].key) : std::nullopt) {
      Send(Encode(i), 0);
      Send(Encode(*result), 0);
    }
  }
  Send("", 0);
}

// Takes every rank's fingerprint. Returns the last rank whose is not the root's, or 0.
int RankThatDiffers(const Job& job, int ranks) {
  const std::string fingerprint = Fingerprint(job.graph);
  int differing = 0;
  for (int rank = 1; rank < ranks; ++rank) {
    if (Receive(rank) != fingerprint) differing = rank;
  }
  return differing;
}

void Gather(const Job& job, ExecuteOptions options, const Store& store, int ranks) {
  const Execution survey = Survey(job.graph, store, options);
  for (int rank = 1; rank < ranks; ++rank) {
    Send(Encode(Wanted(job.graph, survey, rank, ranks)), rank);
  }
  options.selected = ShardOf(job.graph, 0, ranks);
  const size_t computed =
      Execute(job.graph, store, WithProgress(options)).Count(TaskState::kComputed);
  size_t received = 0;
  for (int rank = 1; rank < ranks; ++rank) {
    for (std::string index; !(index = Receive(rank)).empty(); ++received) {
      store.Save(job.graph.nodes.at(Decode<size_t>(index)).key, Decode<TaskResult>(Receive(rank)));
    }
  }
  Notice(fmt::format("rank 0 of {} computed {} tasks, and received {} from the others", ranks,
                     computed, received));
}

}  // namespace

ExitStatus ReproduceAsRank(const RunRecord& record, const DataOptions& data, ExecuteOptions options,
                           const std::filesystem::path& out) {
  const World world;
  const RunFolder folder(world.rank() == 0 ? out
                                           : out / "store" / fmt::format("rank-{}", world.rank()));
  const Job job = PlanJob(record, data);
  if (world.rank() > 0) {
    Work(job, options, Store(folder.path()));
    return ExitStatus::kDone;
  }
  if (const int rank = RankThatDiffers(job, world.size()); rank > 0) {
    // All ranks end in good order, because Open MPI's launcher can hang when it has to kill some.
    for (int other = 1; other < world.size(); ++other) Send("", other);
    Notice(fmt::format("rank {} has other settings, data, kernels or code than rank 0", rank));
    return ExitStatus::kBadInput;
  }
  Gather(job, options, Store(folder.path()), world.size());
  // A task that failed on any rank has no result, so it is tried here and named.
  options.fresh = false;
  return Complete(job, options, folder);
}

#else

ExitStatus ReproduceAsRank(
    const RunRecord& /*record*/, const DataOptions& /*data*/,
    ExecuteOptions /*options*/,  // NOLINT(performance-unnecessary-value-param)
    const std::filesystem::path& /*out*/) {
  throw InputError("this build has no MPI; install it and build again, or use --shard");
}

#endif

}  // namespace boltzlab
