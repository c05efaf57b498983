// Runs another program, with no shell in between.
#ifndef BOLTZLAB_REPORT_SUBPROCESS_H_
#define BOLTZLAB_REPORT_SUBPROCESS_H_

#include <filesystem>
#include <string>
#include <vector>

namespace boltzlab {

// A new private folder, removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Finds arguments[0] on the PATH and runs it in `folder`, where it leaves its output as "log".
// Returns what went wrong, or "" if it exited with 0.
std::string RunProgram(std::vector<std::string> arguments, const std::filesystem::path& folder);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_SUBPROCESS_H_
