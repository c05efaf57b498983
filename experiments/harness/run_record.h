// run.json: what was run, by what, on what. With the tables and timing.csv it is all that a report,
// a check or a merge needs.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_RUN_RECORD_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_RUN_RECORD_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "experiments/harness/build_info.h"
#include "experiments/harness/table.h"
#include "experiments/harness/timing.h"

namespace boltzlab {

struct DataRecord {
  std::string label;  // What tables call it; "synthetic" for a stand-in.
  std::string digest;
  size_t rows = 0;
  size_t columns = 0;

  // "20news (9217a374c720)".
  std::string Describe() const;
  bool operator==(const DataRecord&) const = default;
};

struct TaskFailure {
  std::string task;
  std::string cause;
};

// Some of the run's studies once more, with a few settings changed.
struct Variant {
  std::string name;     // In the column `setting` of its tables.
  bool listed = false;  // By the robustness study, and not by the user.
  std::vector<std::string> studies;
  std::map<std::string, std::string> settings;

  // "vrbm.hidden=2 vrbm.rate=0.1".
  std::string Assignments() const;
  bool operator==(const Variant&) const = default;
};

struct RunRecord {
  std::string profile;
  uint64_t seed = 0;
  std::vector<std::string> experiments;
  std::map<std::string, std::string> settings;
  std::vector<Variant> variants;
  std::map<std::string, DataRecord> data;

  BuildInfo build;
  std::string cpu;
  std::string kernel_target;
  std::string kernel_family;
  std::string scheduler;
  size_t threads = 1;
  size_t shard_index = 0;
  size_t shard_count = 0;  // 0 for a whole run.

  std::vector<std::string> tables;
  // By the path of each CSV file in the folder. Empty in a run from before they were recorded.
  std::map<std::string, size_t> rows;
  std::vector<TaskFailure> failures;
  TimingSummary timing;
};

std::string ToJson(const RunRecord& record);

// Throws InputError if `folder` has no run.json, or one that is damaged or from a later release.
RunRecord ReadRunRecord(const std::filesystem::path& folder);

// How the settings and data of `a` differ from those of `b`, in words, over the experiments of `b`.
std::vector<std::string> InputDifferences(const RunRecord& a, const RunRecord& b);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_RUN_RECORD_H_
