#include "experiments/run/article.h"

#include "core/base/testing.h"
#include "experiments/claims/testing.h"
#include "experiments/run/job.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

Judgement Graded(const char* id, const char* outcomes) {
  Judgement claim = Judge(ClaimWith(outcomes));
  claim.id = id;
  return claim;
}

std::string FirstScreenOf(const std::vector<Judgement>& claims) {
  return ToMarkdown({.summaries = FirstScreen({{}, {DefaultSettings("smoke")}}, claims)});
}

TEST(FirstScreen, EachSentenceFollowsItsGrade) {
  const auto text = [](const char* outcomes) { return FirstScreenOf({Graded("V4", outcomes)}); };
  EXPECT_THAT(text("+"), HasSubstr("found: On the paper's simulated data, CIF beats a random"));
  EXPECT_THAT(text("-"), HasSubstr("CIF does practically no better than a random choice"));
  EXPECT_THAT(text("+-+-"), HasSubstr("yes in 2 of the 4 that we tried."));
  EXPECT_THAT(text("?"), HasSubstr("cannot tell whether, on the paper's"));
  EXPECT_THAT(text("+"), testing::Not(HasSubstr("Zhang")));
  Judgement partly = Graded("V1", "-");
  partly.grade = Grade::kHoldsInPart;
  partly.parts_that_hold = {"N = 100", "N = 300"};
  partly.parts_that_fail = {"N = 900"};
  EXPECT_THAT(FirstScreenOf({partly}),
              HasSubstr("them all for 100 and 300 rows of data, but not for 900 rows of data."));
}

TEST(FirstScreen, TheRunsOwnLayersReplaceTheStoredOnes) {
  const auto text = [](const char* random, const char* weights) {
    return FirstScreenOf({Graded("L5", random), Graded("L7", weights)});
  };
  EXPECT_THAT(text("+", "-"),
              HasSubstr("digits it beats random edges, and does not beat the largest weights.\n"));
  EXPECT_THAT(text("?", "+--"), HasSubstr("digits it seldom beats the largest weights.\n"));
  EXPECT_THAT(FirstScreenOf({Graded("V4", "+")}), HasSubstr("In small machines it "));
}

}  // namespace
}  // namespace boltzlab
