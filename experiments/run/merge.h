// Brings the shards of a run together, so that only the reductions are left to do.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_MERGE_H_
#define BOLTZLAB_EXPERIMENTS_RUN_MERGE_H_

#include <cstddef>
#include <filesystem>
#include <vector>

#include "experiments/harness/store.h"
#include "experiments/run/job.h"

namespace boltzlab {

inline constexpr size_t kMaxShards = 4096;

class Shards {
 public:
  // In any order. Throws an InputError that names each shard that is missing, is there twice, or
  // comes from other settings, data or code.
  explicit Shards(const std::vector<std::filesystem::path>& folders);

  // The whole run.
  const Job& job() const { return job_; }

  // Throws an InputError that names the shard, if one of its results is absent or damaged.
  void CopyResultsTo(const Store& store) const;

 private:
  std::vector<std::filesystem::path> folders_;  // By index.
  Job job_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_MERGE_H_
