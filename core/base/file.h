// Whole files in and out. Failures are InputErrors that name the file and the system's reason.
#ifndef BOLTZLAB_CORE_BASE_FILE_H_
#define BOLTZLAB_CORE_BASE_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>

namespace boltzlab {

std::string ReadFile(const std::filesystem::path& path);

// Writes beside `path` and then renames, so that a kill or a full disk leaves the old file whole.
void WriteFile(const std::filesystem::path& path, std::string_view content);

// Creates a folder and its parents, unless they exist.
void MakeFolder(const std::filesystem::path& path);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_FILE_H_
