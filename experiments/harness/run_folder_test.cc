#include "experiments/harness/run_folder.h"

#include <csignal>
#include <optional>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using std::filesystem::exists;
using testing::HasSubstr;

std::string ErrorOfOpening(const std::filesystem::path& path) {
  return ErrorOf([&] { const RunFolder run(path); });
}

TEST(RunFolder, ASecondRunIsToldToWaitUntilTheFirstEnds) {
  const ScratchFolder folder;
  std::optional<RunFolder> first(std::in_place, folder / "new/out");
  EXPECT_THAT(ErrorOfOpening(folder / "new/out"), HasSubstr("wait for it to finish"));
  EXPECT_THAT(ErrorOfOpening(folder / "new/out"), HasSubstr("wait for it to finish"));
  first.reset();
  EXPECT_EQ(ErrorOfOpening(folder / "new/out"), "");
}

TEST(RunFolderDeathTest, AKilledRunLeavesNoLockAndItsPartialFilesAreCleared) {
  const ScratchFolder folder;
  const auto run_and_die = [&] {
    const RunFolder run(folder.path());
    const StagedFile unfinished(folder / "report.md", "half");
    std::raise(SIGKILL);
  };
  const auto files = [&] {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  };
  EXPECT_EXIT(run_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(files(), 2);
  EXPECT_EQ(ErrorOfOpening(folder.path()), "");
  EXPECT_EQ(files(), 1);
}

TEST(RunFolder, RefusesAFolderWhoseFilesItWouldOverwrite) {
  for (const char* name : {"report.md", "run.json", "tables"}) {
    const ScratchFolder folder;
    WriteFile(folder / name, "mine");
    EXPECT_THAT(ErrorOfOpening(folder.path()), HasSubstr(std::string(name) + " is not from a run"));
    EXPECT_FALSE(exists(folder / "store"));
    EXPECT_NE(ErrorOfOpening(folder / name), "");
    EXPECT_EQ(ReadFile(folder / name), "mine");
  }
  EXPECT_NE(ErrorOfOpening(""), "");
}

TEST(RunFolder, AcceptsARunThatWasCopiedWithoutItsStore) {
  const ScratchFolder folder;
  WriteFile(folder / "run.json", R"({"format": "boltzlab-run"})");
  WriteFile(folder / "report.md", "");
  EXPECT_EQ(ErrorOfOpening(folder.path()), "");
}

TEST(RunFolder, RemovesOnlyItsOwnUnchangedFiles) {
  const ScratchFolder folder;
  WriteFile(folder / "notes.txt", "mine");
  RunFolder(folder.path())
      .Publish("run", {{"tables/a.csv", "a"}, {"tables/b.csv", "b"}, {"tables/c.csv", "c"}});
  RunFolder(folder.path()).Publish("report", {{"report.md", "report"}});
  WriteFile(folder / "tables/c.csv", "edited");
  WriteFile(folder / "tables/copy.csv", "b");
  RunFolder(folder.path()).Publish("run", {{"tables/a.csv", "new"}});
  EXPECT_EQ(ReadFile(folder / "tables/a.csv"), "new");
  EXPECT_FALSE(exists(folder / "tables/b.csv"));
  EXPECT_EQ(ReadFile(folder / "tables/c.csv"), "edited");
  EXPECT_EQ(ReadFile(folder / "tables/copy.csv"), "b");
  EXPECT_EQ(ReadFile(folder / "notes.txt"), "mine");
  EXPECT_EQ(ReadFile(folder / "report.md"), "report");
}

TEST(RunFolder, IfOneFileCannotBeWrittenNoneIsReplaced) {
  const ScratchFolder folder;
  const RunFolder run(folder.path());
  run.Publish("run", {{"a", "old"}, {"z", "a file where a folder is needed"}});
  EXPECT_THROW(run.Publish("run", {{"a", "new"}, {"z/b", "new"}}), InputError);
  EXPECT_EQ(ReadFile(folder / "a"), "old");
}

}  // namespace
}  // namespace boltzlab
