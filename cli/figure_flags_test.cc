// --figure, --report and --methods, as a person would use them.
#include <fmt/format.h>

#include "cli/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

class FigureFlagsTest : public testing::Test {
 protected:
  FigureFlagsTest() {
    std::string csv = "arm,a,</text><script>,睡眠,d\n";
    const BitMatrix rows = ChainRows(200, 4, 3, Rng(1));
    for (size_t r = 0; r < rows.rows(); ++r) {
      csv += r % 2 == 0 ? "left" : "right";
      for (size_t c = 0; c < rows.columns(); ++c) csv += rows.Get(r, c) ? ",1" : ",0";
      csv += "\n";
    }
    WriteFile(folder_ / "d.csv", csv);
  }

  Ran Run(const std::string& arguments, const std::string& environment = "") {
    return RunShell(fmt::format("cd {} && {} {} {} --threads 1", ShellWord(folder_.path()),
                                environment, BoltzlabCommand({}), arguments));
  }
  std::string Read(std::string_view name) { return ReadFile(folder_ / name); }

  ScratchFolder folder_;
};

TEST_F(FigureFlagsTest, EachFormatIsAPageWide) {
  const Ran ran =
      Run("fit d.csv --drop arm -o m.json --figure n.svg --figure ./a=b.PDF --figure n.png");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(Read("n.svg"),
              testing::AllOf(testing::HasSubstr("width='180mm'"), testing::HasSubstr(">睡眠<"),
                             testing::Not(testing::HasSubstr("<script"))));
  EXPECT_THAT(Read("a=b.PDF"), testing::StartsWith("%PDF"));
  const std::string png = Read("n.png");
  const auto number_at = [&](size_t at) {
    return 256 * static_cast<uint8_t>(png.at(at + 2)) + static_cast<uint8_t>(png.at(at + 3));
  };
  EXPECT_NEAR(number_at(png.find("IHDR") + 4), 180 / 25.4 * 600, 1);
  EXPECT_NEAR(number_at(png.find("pHYs") + 4), 600 / 0.0254, 1);
}

// A PDF is made only of an SVG that parses.
TEST_F(FigureFlagsTest, EveryKindIsDrawnWithAndWithoutEdges) {
  for (const std::string select : {"l1-ebic", "none"}) {
    for (const auto& [command, kinds] : std::vector<std::pair<std::string, std::string>>{
             {"fit d.csv --drop arm -o m.json --bootstrap 9",
              "network edges centrality edge-differences strength-differences agreement"},
             {"centrality m.json", "centrality network"},
             {"stability d.csv --drop arm --subsamples 20", "stability network"},
             {"compare d.csv --by arm --permutations 9",
              "network edges centrality permutations"}}) {
      const bool fits = !command.starts_with("centrality");
      std::string line = command + " --figure first.svg";
      if (fits) line += " --report r.html --methods m.txt --select " + select;
      for (const std::string& kind : Split(kinds, ' '))
        line += fmt::format(" --figure {0}={0}.svg --figure {0}={0}.pdf", kind);
      const Ran ran = Run(line);
      ASSERT_EQ(ran.status, fits && select == "none" ? 3 : 0) << line << ran.err;
      EXPECT_EQ(Read("first.svg"), Read(Split(kinds, ' ')[0] + ".svg"));
      for (const std::string& kind : Split(kinds, ' '))
        EXPECT_THAT(Read(kind + ".svg"), testing::Not(testing::ContainsRegex("nan|inf[ ']")))
            << line;
      if (!fits) continue;
      EXPECT_THAT(Read("r.html"),
                  testing::AllOf(testing::HasSubstr(EscapeMarkup(Split(Read("m.txt"), '\n')[0])),
                                 testing::Not(testing::HasSubstr("d.csv")),
                                 testing::Not(testing::HasSubstr("<script"))));
    }
  }
}

TEST_F(FigureFlagsTest, WhatCannotBeDrawnIsRefusedBeforeTheDataIsRead) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"fit d.csv -o m.json --figure n.jpg", ".svg, .pdf or .png"},
           {"fit d.csv -o m.json --figure edge=n.svg", "the kinds are network, edges"},
           {"fit d.csv -o m.json --figure n.svg --figure edges=n.svg", "would be overwritten"},
           {"fit d.csv -o m.json --figure edge-differences=n.svg --bootstrap 0", "--bootstrap"},
           {"fit d.csv -o m.json --figure centrality=n.svg --hidden 2", "hidden"},
           {"stability d.csv --figure absent/n.svg", "cannot write"},
           {"compare d.csv --by arm --methods d.csv", "would be overwritten"},
           {"compare d.csv --by arm --figure n.pdf", "rsvg-convert is not installed"}}) {
    const Ran ran = Run(arguments, "PATH=.");
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, testing::HasSubstr(message));
    EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
  }
  EXPECT_EQ(Run("fit d.csv --drop arm -o m.json --figure n.svg --report r.html", "PATH=.").status,
            0);
}

TEST_F(FigureFlagsTest, AConversionThatFailsLateLosesNothing) {
  // It passes the trial before the work, and then fails.
  WriteFile(folder_ / "rsvg-convert",
            "#!/bin/sh\n[ -e \"$0.ran\" ] && echo no room >&2 && exit 1\n: >\"$0.ran\"\n");
  std::filesystem::permissions(folder_ / "rsvg-convert", std::filesystem::perms::owner_all);
  WriteFile(folder_ / "n.pdf", "old");
  const Ran ran = Run("fit d.csv --drop arm -o m.json --figure n.pdf --figure n.svg",
                      "PATH=" + ShellWord(folder_.path()));
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, testing::HasSubstr("no room"));
  EXPECT_EQ(Read("n.pdf"), "old");
  EXPECT_THAT(Read("m.json"), testing::HasSubstr("edges"));
  EXPECT_THAT(Read("n.svg"), testing::StartsWith("<svg"));
}

}  // namespace
}  // namespace boltzlab
