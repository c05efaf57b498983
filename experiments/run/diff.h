// What differs between any two runs: of other settings, seeds, experiments or releases. It judges
// nothing.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_DIFF_H_
#define BOLTZLAB_EXPERIMENTS_RUN_DIFF_H_

#include <filesystem>
#include <string>

namespace boltzlab {

// As JSON, or as text for a terminal. Throws InputError if a folder is no run, or has a damaged
// file.
std::string DiffRuns(const std::filesystem::path& before, const std::filesystem::path& after,
                     bool as_json);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_DIFF_H_
