#include "core/base/file.h"

#include <sys/resource.h>
#include <csignal>
#include <iterator>

#include "core/base/check.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::HasSubstr;

ptrdiff_t FilesIn(const ScratchFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(File, KeepsTheModeOfTheFileThatItReplaces) {
  const ScratchFolder folder;
  WriteFile(folder / "a", "old");
  for (const auto mode : {std::filesystem::perms{0600}, std::filesystem::perms{0444}}) {
    std::filesystem::permissions(folder / "a", mode);
    WriteFile(folder / "a", "new");
    EXPECT_EQ(std::filesystem::status(folder / "a").permissions(), mode);
  }
}

TEST(File, RoundTripsAnyBytesAndLeavesNoTemporary) {
  const ScratchFolder folder;
  std::string bytes(200'000, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 251);
  WriteFile(folder / "a", bytes);
  EXPECT_TRUE(ReadFile(folder / "a") == bytes);
  WriteFile(folder / "a", "");
  EXPECT_EQ(ReadFile(folder / "a"), "");
  EXPECT_EQ(FilesIn(folder), 1);
}

TEST(File, ErrorsNameTheFileAndTheReason) {
  const ScratchFolder folder;
  WriteFile(folder / "plain", "");
  EXPECT_THAT(ErrorOf([&] { ReadFile(folder / "absent"); }),
              AllOf(HasSubstr("absent"), HasSubstr("No such file")));
  EXPECT_THAT(ErrorOf([&] { ReadFile(folder.path()); }), HasSubstr("Is a directory"));
  EXPECT_THROW(WriteFile(folder / "absent/a", ""), InputError);
  EXPECT_THROW(MakeFolder(folder / "plain/inner"), InputError);
}

TEST(File, AWriteThatRunsOutOfRoomLeavesTheOldFileWhole) {
  const ScratchFolder folder;
  WriteFile(folder / "a", "old");
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = ErrorOf([&] { WriteFile(folder / "a", std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, HasSubstr("cannot write"));
  EXPECT_EQ(ReadFile(folder / "a"), "old");
  EXPECT_EQ(FilesIn(folder), 1);
}

TEST(StagedFile, ChangesNothingUntilItIsCommitted) {
  const ScratchFolder folder;
  WriteFile(folder / "a", "old");
  {
    const StagedFile abandoned(folder / "a", "abandoned");
    StagedFile kept(folder / "a", "new");
    EXPECT_EQ(ReadFile(folder / "a"), "old");
    kept.Commit();
  }
  EXPECT_EQ(ReadFile(folder / "a"), "new");
  EXPECT_EQ(FilesIn(folder), 1);
}

}  // namespace
}  // namespace boltzlab
