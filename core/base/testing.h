// Helpers for tests only.
#ifndef BOLTZLAB_CORE_BASE_TESTING_H_
#define BOLTZLAB_CORE_BASE_TESTING_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/diagnostic.h"

namespace boltzlab {

// A new empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "boltzlab-test-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// What `action` throws, or "" if it does not.
template <class Action>
std::string ErrorOf(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

// A file of the public data, which is not part of the project. Empty if BOLTZLAB_DATA lacks it.
inline std::filesystem::path PublicData(std::string_view name) {
  const char* folder = std::getenv("BOLTZLAB_DATA");
  if (folder == nullptr) return {};
  const std::filesystem::path path = std::filesystem::path(folder) / name;
  return std::filesystem::exists(path) ? path : std::filesystem::path();
}

// Matches a Diagnostic whose text has `words` in it.
inline auto Says(const std::string& words) {
  return testing::ResultOf([](const Diagnostic& diagnostic) { return ToText(diagnostic); },
                           testing::HasSubstr(words));
}

// Matches a container whose elements are each within `tolerance` of those of `expected`.
template <class Container>
auto AllNear(const Container& expected, double tolerance) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_TESTING_H_
