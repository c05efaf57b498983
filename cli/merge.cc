#include "experiments/run/merge.h"

#include <memory>

#include "cli/command.h"
#include "cli/running.h"
#include "core/base/check.h"
#include "core/kernels/machine_limits.h"

namespace boltzlab {
namespace {

struct MergeFlags {
  std::vector<std::string> shards;
  std::string out;
};

ExitStatus Merge(const MergeFlags& flags) {
  StopAtOnceWhenInterrupted();
  const Shards shards({flags.shards.begin(), flags.shards.end()});
  for (const std::string& shard : flags.shards) {
    if (std::error_code ignored; std::filesystem::equivalent(shard, flags.out, ignored)) {
      throw InputError("--out {} is one of the shards; choose another folder", flags.out);
    }
  }
  const RunFolder folder(flags.out);
  shards.CopyResultsTo(Store(folder.path()));
  return Complete(shards.job(), {.threads = UsableCores()}, folder);
}

}  // namespace

Command MergeCommand() {
  const auto flags = std::make_shared<MergeFlags>();
  return {"merge",
          "Join the shards of a run, and write its tables and report",
          {"boltzlab merge shards/0 shards/1 shards/2 --out results/latest"},
          {{"SHARDS", &flags->shards, "The folders of 'reproduce --shard', in any order"},
           {"out", &flags->out, "The folder to write to"}},
          {"SHARDS", "out"},
          [flags] { return Merge(*flags); }};
}

}  // namespace boltzlab
