// Finished results, one file each, named by the task's key. A file appears whole or not at all, and
// carries a checksum of its key and content. Whatever is damaged or misplaced counts as missing and
// is computed again, so even a power cut costs only time and nothing needs to be synced.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_STORE_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_STORE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace boltzlab {

// What one kernel did in one task.
struct KernelTally {
  double seconds = 0;
  double calls = 0;
  double work = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(seconds, calls, work);
  }
};

struct TaskResult {
  std::string bytes;
  // The rest is as it was when the task was computed.
  double start_s = 0;
  double wall_s = 0;
  double cpu_s = 0;                  // Of its own thread.
  double added_bytes = 0;            // By how much the process's peak memory rose meanwhile.
  std::vector<KernelTally> kernels;  // By Kernel.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(bytes, start_s, wall_s, cpu_s, added_bytes, kernels);
  }
};

// Safe to use from many threads.
class Store {
 public:
  // In `run_folder`/store, which must exist before Save.
  explicit Store(const std::filesystem::path& run_folder) : folder_(run_folder / "store") {}

  const std::filesystem::path& folder() const { return folder_; }
  std::optional<TaskResult> Load(const std::string& key) const;
  void Save(const std::string& key, const TaskResult& result) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_STORE_H_
