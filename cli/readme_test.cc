#include <fmt/format.h>

#include <regex>

#include "cli/run_testing.h"
#include "experiments/run/article.h"
#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab {
namespace {

// The README wraps its lines, and Markdown does not.
std::string InOneLine(const std::string& text) {
  return std::regex_replace(text, std::regex("\\s+"), " ");
}

TEST(Readme, WhatHoldsIsTheFirstScreenOfTheReferenceReport) {
  const std::filesystem::path root = BOLTZLAB_SOURCE;
  const std::string readme = InOneLine(ReadFile(root / "README.md"));
  const std::string committed = ReadFile(root / "results/reference/paper/report.md");
  const Document report = ReportOf(ReadRun(root / "results/reference/paper"));
  ASSERT_EQ(report.summaries.size(), kPapers.size());
  for (const Section& summary : report.summaries) {
    const std::string conclusion = std::get<Paragraph>(summary.blocks.at(0)).text;
    EXPECT_THAT(committed, testing::HasSubstr(conclusion));
    EXPECT_THAT(readme, testing::HasSubstr(fmt::format("**{}.** {}", summary.title, conclusion)));
    for (const auto& [grade, claim] : std::get<Checklist>(summary.blocks.at(1)).items) {
      EXPECT_THAT(readme, testing::HasSubstr(fmt::format("| {} | {} |", claim.text, grade.text)));
    }
  }
}

TEST(Readme, TheCountOfLeadsIsThatOfTheCommittedTable) {
  const std::filesystem::path root = BOLTZLAB_SOURCE;
  const Table rows = ReadRun(root / "results/likelihood").results.tables.at("likelihood");
  EXPECT_TRUE(rows == ReadRunTable(root / "results/likelihood", "likelihood"))
      << "The published figures in the committed table are not today's.";
  const likelihood::Standing standing = likelihood::StandingOf(rows);
  for (const char* page : {"README.md", "docs/models.md"}) {
    const std::string text = InOneLine(ReadFile(root / page));
    EXPECT_THAT(text, testing::HasSubstr(fmt::format("on {} of {} benchmark sets", standing.ahead,
                                                     standing.sets)));
    EXPECT_THAT(text, testing::HasSubstr("set with test scores known"));
  }
  EXPECT_THAT(ReadFile(root / "results/likelihood/report.md"),
              testing::HasSubstr(fmt::format("is ahead on {},", standing.ahead)));
}

}  // namespace
}  // namespace boltzlab
