#include "experiments/run/merge.h"

#include <fmt/format.h>

#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

std::vector<std::string> Differences(const RunRecord& shard, const RunRecord& first) {
  std::vector<std::string> differences = InputDifferences(shard, first);
  const auto compare = [&](const char* what, const auto& found, const auto& wanted) {
    if (found != wanted)
      differences.push_back(fmt::format("{} is {}, not {}", what, found, wanted));
  };
  compare("the seed", shard.seed, first.seed);
  compare("the number of shards", shard.shard_count, first.shard_count);
  compare("the list of experiments", Join(shard.experiments, ","), Join(first.experiments, ","));
  compare("the kernel family", shard.kernel_family, first.kernel_family);
  return differences;
}

}  // namespace

Shards::Shards(const std::vector<std::filesystem::path>& folders) {
  Require(!folders.empty(), "Shards: there are no folders");
  std::vector<RunRecord> records;
  for (const std::filesystem::path& folder : folders) {
    if (records.emplace_back(ReadRunRecord(folder)).shard_index >= records.back().shard_count) {
      throw InputError("{} is not a shard: it was run without --shard", folder.string());
    }
  }
  RunRecord whole = records[0];
  std::map<size_t, std::filesystem::path> by_index;
  std::vector<std::string> problems;
  for (size_t i = 0; i < folders.size(); ++i) {
    const std::string name = folders[i].string();
    if (const auto differences = Differences(records[i], whole); !differences.empty()) {
      problems.push_back(fmt::format("{} is from another run than {} ({})", name,
                                     folders[0].string(), Join(differences, ", ")));
    } else if (records[i].build.code_digest != ThisBuild().code_digest) {
      problems.push_back(
          fmt::format("{} is from another build (commit {})", name, records[i].build.commit));
    }
    if (const auto [entry, added] = by_index.emplace(records[i].shard_index, folders[i]); !added) {
      problems.push_back(
          fmt::format("{} and {} are both shard {}", entry->second.string(), name, entry->first));
    }
  }
  std::vector<std::string> missing;
  for (size_t index = 0; index < std::min(whole.shard_count, kMaxShards); ++index) {
    folders_.push_back(by_index[index]);
    if (folders_.back().empty()) missing.push_back(fmt::format("{}/{}", index, whole.shard_count));
  }
  if (!missing.empty()) problems.push_back("missing shards: " + Join(missing, ", "));
  if (!problems.empty()) throw InputError("cannot merge: {}", Join(problems, "; "));

  whole.shard_index = whole.shard_count = 0;
  whole.failures.clear();
  job_ = ReplanJob(std::move(whole));
}

void Shards::CopyResultsTo(const Store& store) const {
  for (size_t index = 0; index < folders_.size(); ++index) {
    const Store source(folders_[index]);
    const std::vector<bool> owned = ShardOf(job_.graph, index, folders_.size());
    for (size_t i = 0; i < owned.size(); ++i) {
      if (!owned[i]) continue;
      const Node& node = job_.graph.nodes[i];
      const std::optional<TaskResult> result = source.Load(node.key);
      if (!result) {
        throw InputError(
            "cannot merge: {} has no whole result for {}; run --shard {}/{} there again",
            folders_[index].string(), node.name, index, folders_.size());
      }
      store.Save(node.key, *result);
    }
  }
}

}  // namespace boltzlab
