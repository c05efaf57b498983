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

// Without the targets of its links and the marks of its headings.
std::string WordsOfMarkdown(const std::string& markdown) {
  return InOneLine(std::regex_replace(markdown, std::regex(R"(\]\([^)]*\)|#+ )"), ""));
}

TEST(Readme, WhatHoldsIsTheFirstScreenOfTheReferenceReport) {
  const std::filesystem::path root = BOLTZLAB_SOURCE;
  const Document article = ReportOf(ReadRun(root / "results/reference/paper")).at(kArticlePage);
  ASSERT_EQ(article.summaries.size(), kPapers.size());
  const std::string first_screen =
      WordsOfMarkdown(ToMarkdown({.lead = article.lead, .summaries = article.summaries}));
  for (const char* page : {"README.md", "results/reference/paper/report.md"}) {
    EXPECT_THAT(WordsOfMarkdown(ReadFile(root / page)), testing::HasSubstr(first_screen))
        << page << " is out of date: scripts/renew_references.sh writes it.";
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
