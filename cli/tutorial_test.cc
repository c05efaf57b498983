// Runs docs/tutorial.md and docs/ising.md, and holds them to what they say.
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "cli/testing.h"

namespace boltzlab {
namespace {

// What stands between spaces, commas and brackets.
std::vector<std::string> TutorialWords(std::string text) {
  for (char& letter : text) {
    if (std::string_view(",()\n").find(letter) != std::string::npos) letter = ' ';
  }
  std::vector<std::string> words = Split(text, ' ');
  std::erase(words, "");
  return words;
}

// The page may round a number, and end a line early with "...".
bool IsShownAs(const std::string& printed, const std::string& shown) {
  const std::vector<std::string> real = TutorialWords(printed);
  const std::vector<std::string> words = TutorialWords(shown);
  for (size_t w = 0; w < words.size(); ++w) {
    if (words[w] == "...") return true;
    if (w == real.size()) return false;
    if (words[w] == real[w]) continue;
    const size_t point = words[w].find('.');
    if (point == std::string::npos) return false;
    const double error = ParseNumber(words[w]).value_or(NAN) - ParseNumber(real[w]).value_or(NAN);
    const auto places = static_cast<double>(words[w].size() - point - 1);
    if (!(std::abs(error) <= 0.501 * std::pow(10, -places))) return false;
  }
  return words.size() == real.size();
}

std::multiset<std::string> WordsInPicture(const std::string& svg) {
  std::multiset<std::string> words;
  for (const std::string& tag : Split(svg, '<')) {
    if (tag.starts_with("text ")) words.insert(tag.substr(tag.find('>')));
  }
  return words;
}

TEST(Tutorial, RoundsOnlyAsItMay) {
  EXPECT_TRUE(IsShownAs("a,b,2.276,1", "a,b,2.28,1"));
  EXPECT_TRUE(IsShownAs("a,b,2.276,1", "a,b ..."));
  for (const char* wrong : {"a,b,2.27,1", "a,c,2.28,1", "a,b,2.28", "a,b,2,1"})
    EXPECT_FALSE(IsShownAs("a,b,2.276,1", wrong)) << wrong;
}

// In an indented block, "$ " starts a command and the other lines are of its output, in order. A
// quotation is from the last report, and a picture is a file that a command wrote.
// Returns how many lines it has checked.
size_t RunManualPage(const std::string& name, const ScratchFolder& folder) {
  namespace fs = std::filesystem;
  const fs::path docs = fs::path(BOLTZLAB_SOURCE) / "docs";
  std::vector<std::string> output;
  auto unread = output.end();
  std::string report;
  size_t checked = 0;
  const std::string page = ReplaceAll(ReadFile(docs / name), "\\\n", "");
  for (const std::string& line : Split(page, '\n')) {
    if (line.starts_with("    $ ")) {
      const Ran ran =
          RunShell(fmt::format("boltzlab() {{ {} \"$@\"; }}; cd {} && {}", BoltzlabCommand({}),
                               ShellWord(folder.path()), line.substr(6)));
      EXPECT_EQ(ran.status, 0) << line << "\n" << ran.err;
      output = Split(ran.err + ran.out, '\n');
      unread = output.begin();
      const std::vector<std::string> words = TutorialWords(line);
      if (const auto flag = std::ranges::find(words, "--report"); flag != words.end())
        report = ReadFile(folder / flag[1]);
    } else if (line.starts_with("    ")) {
      const auto found = std::find_if(unread, output.end(), [&](const std::string& printed) {
        return IsShownAs(printed, line);
      });
      EXPECT_NE(found, output.end()) << line << "\nis not in\n" << Join(output, "\n");
      if (found != output.end()) unread = found + 1;
      ++checked;
    } else if (line.starts_with("> ")) {
      EXPECT_NE(report.find(line.substr(2)), std::string::npos) << line;
      ++checked;
    } else if (line.starts_with("![")) {
      const fs::path picture = TutorialWords(line).back();
      EXPECT_EQ(WordsInPicture(ReadFile(docs / picture)),
                WordsInPicture(ReadFile(folder.path() / picture.filename())))
          << picture;
    }
  }
  return checked;
}

TEST(Tutorial, ItsCommandsPrintWhatItShows) {
  const std::string table = PublicData("user-files/ADHD.csv");
  if (table.empty()) GTEST_SKIP() << "needs $BOLTZLAB_DATA";
  const ScratchFolder folder;
  std::filesystem::copy(table, folder / "ADHD.csv");
  EXPECT_GT(RunManualPage("tutorial.md", folder), 20);
}

TEST(Tutorial, LeadsFromFieldsAndCouplingsToTheHeatCapacity) {
  EXPECT_GT(RunManualPage("ising.md", ScratchFolder()), 3);
}

}  // namespace
}  // namespace boltzlab
