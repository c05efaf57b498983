// What differs between any two runs: of other settings, seeds, experiments or releases.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_DIFF_H_
#define BOLTZLAB_EXPERIMENTS_RUN_DIFF_H_

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "experiments/harness/table.h"
#include "experiments/harness/table_diff.h"

namespace boltzlab {

// A cell is empty where a run lacks the thing.
struct Difference {
  std::string name;
  Cell before;
  Cell after;
};

struct MovedClaim {
  std::string id;
  std::string statement;
  Difference verdict;
  Difference grade;
};

struct RunDiff {
  std::string before;  // The folders.
  std::string after;
  std::vector<Difference> run;       // Of the profile, seed, program, machine and data.
  std::vector<Difference> settings;  // Of the experiments that both have.

  size_t claims_in_both = 0;
  std::vector<MovedClaim> claims;
  std::vector<std::string> claims_removed;
  std::vector<std::string> claims_added;

  size_t tables_in_both = 0;
  std::vector<TableDiff> tables;  // Those that differ, the one with the largest change first.
  std::vector<std::string> tables_removed;
  std::vector<std::string> tables_added;

  // In seconds and bytes, whether or not they differ. A stored task counts as when it was computed.
  std::vector<Difference> totals;
  std::vector<Difference> experiments;
  std::vector<Difference> kernels;
  std::vector<Difference> tasks;  // The few whose time changed most.
  Difference memory;
  std::vector<std::string> cautions;  // Why the times may mislead.
};

// Throws InputError if a folder is no run, or has a damaged file.
RunDiff DiffRuns(const std::filesystem::path& before, const std::filesystem::path& after);

std::string ToPlainText(const RunDiff& diff);
std::string ToJson(const RunDiff& diff);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_DIFF_H_
