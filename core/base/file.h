// Whole files in and out. Failures are InputErrors that name the file and the system's reason.
#ifndef BOLTZLAB_CORE_BASE_FILE_H_
#define BOLTZLAB_CORE_BASE_FILE_H_

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace boltzlab {

// Contents by path, relative to some folder.
using FileSet = std::map<std::string, std::string>;

std::string ReadFile(const std::filesystem::path& path);

// Writes beside `path` and then renames, so that a kill or a full disk leaves the old file whole.
void WriteFile(const std::filesystem::path& path, std::string_view content);

// The two halves of WriteFile, for files that should replace their predecessors together.
class StagedFile {
 public:
  // How the name of the temporary ends, so that those left by a kill can be recognised.
  static constexpr std::string_view kSuffix = ".boltzlab-partial";

  StagedFile(std::filesystem::path path, std::string_view content);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();  // Without a Commit, removes the temporary.

  void Commit();

 private:
  std::filesystem::path path_;
  std::string partial_;
};

// Creates a folder and its parents, unless they exist.
void MakeFolder(const std::filesystem::path& path);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_FILE_H_
