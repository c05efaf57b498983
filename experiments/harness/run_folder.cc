#include "experiments/harness/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <list>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLock = "store/lock";
constexpr std::array kPublished = {"run.json",
                                   "timing.csv",
                                   "trace.json",
                                   "report.html",
                                   "report.md",
                                   "report-evidence.html",
                                   "report-evidence.md",
                                   "report-timing.html",
                                   "report-timing.md",
                                   "tables",
                                   "figures"};

void RefuseForeignFiles(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / kLock, ignored)) return;
  // A run that was copied or committed without its store.
  if (fs::is_regular_file(folder / "run.json", ignored) &&
      ReadFile(folder / "run.json").find("\"boltzlab-run\"") != std::string::npos) {
    return;
  }
  for (const char* name : kPublished) {
    if (fs::exists(folder / name, ignored)) {
      throw InputError("{} is not from a run, and a run would overwrite it; choose another --out",
                       (folder / name).string());
    }
  }
}

void RemovePartialFiles(const fs::path& folder) {
  for (const char* part : {".", "store", "tables", "figures"}) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / part, ignored)) {
      if (entry.path().native().ends_with(StagedFile::kSuffix)) fs::remove(entry, ignored);
    }
  }
}

}  // namespace

bool BelongsToRun(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;
  const std::string target =
      fs::weakly_canonical(fs::absolute(file, ignored), ignored).string() + "/";
  const auto covers = [&](const char* name) {
    return target.starts_with(
        fs::weakly_canonical(fs::absolute(folder / name, ignored), ignored).string() + "/");
  };
  return covers("store") || covers("timing.csv.gz") || std::ranges::any_of(kPublished, covers);
}

RunFolder::RunFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the output folder has no name");
  MakeFolder(path_);
  RefuseForeignFiles(path_);
  MakeFolder(path_ / "store");
  lock_ = open((path_ / kLock).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0 || access(path_.c_str(), W_OK) != 0) {
    const int error = errno;
    close(lock_);
    throw InputError("cannot write to {}: {}", path_.string(),
                     std::generic_category().message(error));
  }
  // Some cluster file systems have no locks. Writes are atomic, so the run goes on without one.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw InputError("another run is using {}; wait for it to finish, or choose another --out",
                     path_.string());
  }
  RemovePartialFiles(path_);
}

RunFolder::~RunFolder() { close(lock_); }

void RunFolder::Publish(const std::string& name, const FileSet& files) const {
  const fs::path manifest = path_ / "store" / (name + ".written");
  std::error_code ignored;
  const std::string before = fs::exists(manifest, ignored) ? ReadFile(manifest) : "";
  std::list<StagedFile> staged;
  std::string written;
  for (const auto& [file, content] : files) {
    MakeFolder((path_ / file).parent_path());
    staged.emplace_back(path_ / file, content);
    written += fmt::format("{} {}\n", Sha256(content), file);
  }
  staged.emplace_back(manifest, written);
  for (StagedFile& file : staged) file.Commit();

  for (const std::string& line : Split(before, '\n')) {
    const std::vector<std::string> fields = Split(line, ' ');
    if (fields.size() != 2 || files.contains(fields[1])) continue;
    const fs::path old = path_ / fields[1];
    const bool inside = !fields[1].starts_with('/') && fields[1].find("..") == std::string::npos;
    if (inside && fs::is_regular_file(old, ignored) && Sha256(ReadFile(old)) == fields[0]) {
      fs::remove(old, ignored);
    }
  }
}

}  // namespace boltzlab
