// The folder that a run writes to. It may hold the user's files too, and none of those is replaced
// or removed.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_RUN_FOLDER_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_RUN_FOLDER_H_

#include <filesystem>
#include <string>

#include "core/base/file.h"

namespace boltzlab {

// Whether `file` is one that a run in `folder` writes, or lies in a folder that it does.
bool BelongsToRun(const std::filesystem::path& file, const std::filesystem::path& folder);

class RunFolder {
 public:
  // Creates the folder and locks it until this object or the process ends; the system holds the
  // lock, so it cannot go stale. Throws InputError if another run has it, if it cannot be written,
  // or if it is not a run's folder and yet has files with the names that a run writes.
  explicit RunFolder(std::filesystem::path path);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }

  // Writes every file before it replaces any, so a full disk leaves the earlier set whole. Then it
  // removes what the last set called `name` had and this one lacks, if that is still as it was
  // written.
  void Publish(const std::string& name, const FileSet& files) const;

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_RUN_FOLDER_H_
