#include "cli/output_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "cli/console.h"
#include "core/base/check.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;

// A device or a pipe, such as /dev/null, is written to and never replaced.
bool IsStream(const std::string& path) {
  std::error_code unknown;
  return path == "-" || fs::is_other(path, unknown);
}

// The file that a link leads to.
fs::path Target(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::path(path) : target;
}

bool IsStandardInput(const std::string& path) {
  struct stat input{};
  struct stat file{};
  return fstat(STDIN_FILENO, &input) == 0 && stat(path.c_str(), &file) == 0 &&
         input.st_dev == file.st_dev && input.st_ino == file.st_ino;
}

// The path itself unless it holds something, and else a.stopped.json, a.stopped2.json, ...
fs::path FreeBeside(const fs::path& path) {
  const auto taken = [](const fs::path& file) { return fs::exists(file) && !fs::is_empty(file); };
  fs::path free = path;
  for (int k = 1; taken(free); ++k) {
    free = fs::path(path).replace_extension(
        fmt::format("stopped{}{}", k > 1 ? std::to_string(k) : "", path.extension().string()));
  }
  if (free != path)
    Notice(fmt::format("kept the earlier {}, and wrote {} beside it", path.filename().string(),
                       free.filename().string()));
  return free;
}

}  // namespace

void CheckOutputs(const std::vector<std::string>& paths, const std::vector<std::string>& inputs) {
  std::set<fs::path> taken;
  for (const std::string& input : inputs) {
    if (!input.empty() && input != "-") taken.insert(Target(input));
  }
  const bool reads_standard_input = std::ranges::count(inputs, "-") > 0;
  for (const std::string& path : paths) {
    if (path.empty() || IsStream(path)) continue;
    std::error_code unknown;
    if (fs::is_directory(path, unknown)) throw InputError("cannot write {}: it is a folder", path);
    if (!taken.insert(Target(path)).second || (reads_standard_input && IsStandardInput(path))) {
      throw InputError("{} is an input or another output, and would be overwritten", path);
    }
    const StagedFile trial(Target(path), "");
  }
}

void OutputFiles::Add(const std::string& path, std::string_view content) {
  if (path == "-") {
    Print(content);
  } else if (!IsStream(path)) {
    staged_.emplace_back(spares_ ? FreeBeside(Target(path)) : Target(path), content);
  } else if (!(std::ofstream(path) << content << std::flush)) {
    throw InputError("cannot write {}", path);
  }
}

void OutputFiles::Commit() {
  for (StagedFile& file : staged_) file.Commit();
}

}  // namespace boltzlab
