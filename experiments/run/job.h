// A run that is planned and has not started: its graph of tasks, and the record that describes it.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_JOB_H_
#define BOLTZLAB_EXPERIMENTS_RUN_JOB_H_

#include <cstdint>
#include <string>
#include <vector>

#include "experiments/datasets/catalog.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/run_record.h"
#include "experiments/harness/settings.h"
#include "experiments/studies/study.h"

namespace boltzlab {

struct Job {
  Graph graph;
  RunRecord record;
};

struct JobOptions {
  std::string profile = "paper";
  uint64_t seed = 1;
  std::vector<std::string> only;         // Names of studies; empty for all.
  std::string config;                    // A TOML file, or empty.
  std::vector<std::string> assignments;  // "KEY=VALUE", which override the file.
  std::vector<std::string> variations;   // "KEY=V1,V2".
};

// Checks the options and writes them down. It reads no data, so it is quick. Throws InputError.
RunRecord Describe(const JobOptions& options, const Kernels& kernels);

// Loads or downloads the data that the studies need.
Job PlanJob(RunRecord record, const DataOptions& data);

// The graph of an earlier run without its data: enough to find its results and reduce them.
Job ReplanJob(RunRecord record);

// Of every study.
Settings DefaultSettings(const std::string& profile);
Settings SettingsOf(const RunRecord& record, const Variant& variant = {});

// That of the table in which a study's variants gather.
TableSchema VariantSchema(TableSchema schema);
// Of the tables that the run's tasks make, its variants' included.
std::vector<TableSchema> SchemasOf(const RunRecord& record);

// In the order of the report, whatever the order of `names`. An unknown name is an InputError.
std::vector<Study> StudiesNamed(const std::vector<std::string>& names);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_JOB_H_
