#include "experiments/claims/judge.h"

#include "core/base/random.h"
#include "core/base/testing.h"
#include "experiments/claims/testing.h"

namespace boltzlab {
namespace {

std::string_view GradeWith(std::string_view outcomes) {
  return NameOf(Judge(ClaimWith(outcomes)).grade);
}

TEST(Judge, NeedsMostSettingsAndNoneOnTheOtherSide) {
  EXPECT_EQ(GradeWith(""), "not tested");
  EXPECT_EQ(GradeWith("+++++++++?"), "holds");
  EXPECT_EQ(GradeWith("++???"), "undecided");
  EXPECT_EQ(GradeWith("+++??"), "holds");
  EXPECT_EQ(GradeWith("+?"), "undecided");
  EXPECT_EQ(GradeWith("+++++++++-"), "depends on settings");
  EXPECT_EQ(GradeWith("---------?"), "does not hold");
}

TEST(Judge, UnderOneSettingTheWorstPieceDecidesUnlessOneIsEnough) {
  Claim claim{.trials = {{.evidence = {PieceThat('+'), PieceThat('?'), PieceThat('-')}}}};
  EXPECT_EQ(Judge(claim).verdict(), Verdict::kNotReproduced);
  claim.one_piece_is_enough = true;
  EXPECT_EQ(Judge(claim).verdict(), Verdict::kReproduced);
}

TEST(Judge, RestsOnNoSettingThatIsNotAdmissible) {
  Claim claim = ClaimWith("-+");
  claim.trials[0].objection = "its fits failed";
  const Judgement judged = Judge(claim);
  EXPECT_EQ(judged.grade, Grade::kHolds);
  EXPECT_EQ(judged.counts.tried, 1);
  EXPECT_EQ(judged.Quoted(), &judged.trials[1]);
  claim.trials[1].objection = "these too";
  EXPECT_EQ(Judge(claim).grade, Grade::kUndecided);
}

TEST(Judge, ACorrectionOrAPartChangesTheGradeAndNotTheVerdict) {
  Claim claim{.trials = {{.evidence = {PieceThat('+', "few"), PieceThat('-', "many")}}}};
  EXPECT_EQ(Judge(claim).grade, Grade::kHoldsInPart);
  EXPECT_THAT(Judge(claim).parts_that_fail, testing::ElementsAre("many"));
  claim.mended = {PieceThat('+')};
  EXPECT_EQ(Judge(claim).grade, Grade::kHoldsWithACorrection);
  EXPECT_EQ(Judge(claim).verdict(), Verdict::kNotReproduced);
  claim.mended.push_back(PieceThat('?'));
  EXPECT_EQ(Judge(claim).grade, Grade::kUndecided);
  claim.mended.push_back(PieceThat('-'));
  EXPECT_EQ(Judge(claim).grade, Grade::kHoldsInPart);
}

TEST(Judge, APartThatFewSettingsReachIsNotEnough) {
  Claim claim = ClaimWith("---");
  claim.trials[0].evidence.push_back(PieceThat('+', "few"));
  EXPECT_EQ(Judge(claim).grade, Grade::kDoesNotHold);
}

TEST(Judge, NamesTheFactorThatDecides) {
  const auto decider = [](const char* outcomes) {
    const Decider found = Judge(ClaimWith(outcomes)).decider.value_or(Decider{"", {{}}});
    return found.factor + ": " + found.levels[0].first;
  };
  EXPECT_EQ(decider("-+-+-+-?"), "the learner: exact");
  EXPECT_EQ(decider("+++?----"), "the size: small");
  Claim claim = ClaimWith("+++?----");
  claim.beside_the_point = {"the size"};
  EXPECT_EQ(Judge(claim).decider.value_or(Decider()).factor, "the learner");
}

// Uncorrected, one of 40 intervals would be clear in 87% of the claims.
TEST(Judge, NoiseGivesAClearSettingInAtMostOneClaimOfTwenty) {
  Rng rng(3);
  size_t clear = 0;
  for (int repeat = 0; repeat < 400; ++repeat) {
    Claim claim;
    for (int setting = 0; setting < 40; ++setting) {
      std::vector<double> draws(8);
      for (double& draw : draws) draw = rng.Normal();
      claim.trials.push_back({.evidence = {{"gain", MomentsOf(draws), Above(0)}}});
    }
    const SettingCounts counts = Judge(claim).counts;
    clear += counts.in_favour + counts.against > 0 ? 1 : 0;
  }
  EXPECT_THAT(clear, testing::AllOf(testing::Gt(6), testing::Lt(34)));
}

// The effect lies on the limit, so every decision is an error. The replicates double until the
// interval decides, which with one look's level would happen in about one run of seven.
TEST(Judge, KeepsItsErrorRateWhenItLooksRepeatedly) {
  constexpr int kRuns = 1000;
  const auto decided = [](size_t looks) {
    Rng rng(4);
    int count = 0;
    for (int run = 0; run < kRuns; ++run) {
      std::vector<double> draws;
      bool clear = false;
      for (size_t replicates = 8; replicates <= 128 && !clear; replicates *= 2) {
        while (draws.size() < replicates) draws.push_back(rng.Normal() - 1);
        const Evidence piece{"", MomentsOf(draws), Lower(1), "", looks};
        clear = Judge({.trials = {{.evidence = {piece}}}}).grade != Grade::kUndecided;
      }
      count += clear ? 1 : 0;
    }
    return count;
  };
  EXPECT_THAT(decided(5), testing::AllOf(testing::Gt(0.02 * kRuns), testing::Lt(0.06 * kRuns)));
  EXPECT_GT(decided(1), 0.12 * kRuns);
}

TEST(UndecidedSources, AreThoseOfUnclearPiecesInPartsThatNothingSettles) {
  const auto from = [](Evidence piece, const char* source) {
    piece.sources = {source};
    return piece;
  };
  Claim claim{
      .trials = {
          {.evidence = {from(PieceThat('?', "few"), "a"), from(PieceThat('+', "few"), "b"),
                        from(PieceThat('?', "many"), "c"), from(PieceThat('-', "many"), "d")}}}};
  EXPECT_THAT(UndecidedSources(claim), testing::ElementsAre("a"));
  claim.one_piece_is_enough = true;
  EXPECT_THAT(UndecidedSources(claim), testing::ElementsAre("c"));
  claim.trials[0].objection = "its fits failed";
  EXPECT_THAT(UndecidedSources(claim), testing::IsEmpty());
}

}  // namespace
}  // namespace boltzlab
