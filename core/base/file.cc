#include "core/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "core/base/check.h"

namespace boltzlab {
namespace {

[[noreturn]] void Fail(std::string_view action, const std::filesystem::path& path, int error) {
  throw InputError("cannot {} {}: {}", action, path.string(),
                   std::generic_category().message(error));
}

// Returns 0, or the error number.
int WriteAll(int file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(written);
  }
  return 0;
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) Fail("read", path, errno);
  std::string content;
  std::array<char, 1 << 16> buffer;
  ssize_t count = 0;
  while ((count = read(file, buffer.data(), buffer.size())) != 0) {
    if (count > 0) {
      content.append(buffer.data(), count);
    } else if (const int error = errno; error != EINTR) {
      close(file);
      Fail("read", path, error);
    }
  }
  close(file);
  return content;
}

void WriteFile(const std::filesystem::path& path, std::string_view content) {
  StagedFile(path, content).Commit();
}

StagedFile::StagedFile(std::filesystem::path path, std::string_view content)
    : path_(std::move(path)) {
  // O_EXCL: the temporary is never a file that someone else made.
  int file = -1;
  for (int attempt = 0; file < 0; ++attempt) {
    partial_ = fmt::format("{}.{}-{}{}", path_.string(), getpid(), attempt, kSuffix);
    file = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno != EEXIST) Fail("write", path_, errno);
  }
  // What replaces a private file is private before it holds anything. Where the file system has no
  // modes, there is none to keep.
  struct stat old{};
  if (stat(path_.c_str(), &old) == 0) fchmod(file, old.st_mode & 0777);
  int error = WriteAll(file, content);
  if (close(file) != 0 && error == 0) error = errno;
  if (error != 0) {
    unlink(partial_.c_str());
    Fail("write", path_, error);
  }
}

StagedFile::~StagedFile() {
  if (!partial_.empty()) unlink(partial_.c_str());
}

void StagedFile::Commit() {
  if (rename(partial_.c_str(), path_.c_str()) != 0) Fail("write", path_, errno);
  partial_.clear();
}

void MakeFolder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) Fail("create the folder", path, error.value());
}

}  // namespace boltzlab
