#include "core/io/communities.h"

#include "core/base/testing.h"

namespace boltzlab {
namespace {

Communities CommunitiesIn(std::string_view text, Diagnostics& diagnostics) {
  const std::vector<Variable> variables = {{"sleep"}, {"low mood"}, {"=café"}};
  return ReadCommunities(Input::FromBytes("c.csv", text), variables, diagnostics);
}

TEST(CommunitiesTest, ReadsThemAsPeopleWriteThem) {
  for (const char* text : {
           "sleep,body\nlow mood,mind\n=café,body",
           "\uFEFFvariable;community\r\n'=café;body\r\n\r\nSleep ; body\r\nlow mood;mind;\r\n",
           "# Scales\nscale\titem\nbody\tsleep\nmind\tlow mood\nBody\t=café\n",
           "sep=;\nScales\n\nitem;n;community\nsleep;1;body\nlow mood;2;mind\n=café;3;body",
           "sleep  body\n\"low mood\" mind\n=café body\nsleep body\n",
           "\"\",node,Group\n1,sleep,body\n2,low mood,mind\n3,=café,body\n",
       }) {
    Diagnostics diagnostics;
    EXPECT_THAT(CommunitiesIn(text, diagnostics), testing::ElementsAre("body", "mind", "body"))
        << text;
    EXPECT_THAT(diagnostics, testing::IsEmpty());
  }
}

TEST(CommunitiesTest, TakesAnEncoding) {
  Diagnostics diagnostics;
  const std::vector<Variable> variables = {{"café"}};
  EXPECT_THAT(
      ReadCommunities(Input::FromBytes("c", "caf\xE9,th\xE9"), variables, diagnostics, "latin1"),
      testing::ElementsAre("thé"));
}

TEST(CommunitiesTest, TheSpellingsOfANumberAreOneCommunity) {
  Diagnostics diagnostics;
  EXPECT_THAT(CommunitiesIn("sleep;2\nlow mood;2.0\n=café;2,0\n", diagnostics), testing::Each("2"));
}

TEST(CommunitiesTest, NamesWhatDoesNotMatch) {
  Diagnostics diagnostics;
  CommunitiesIn("sleep,1\nlow mood,2\n=café,1\nage,3\n", diagnostics);
  EXPECT_THAT(diagnostics, testing::ElementsAre(Says("ignored: 'age'")));
  const auto error = [&](const char* text) {
    return ErrorOf([&] { CommunitiesIn(text, diagnostics); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(error("sleep,1\nlow mod,2\n=café,1\n"),
              HasSubstr("no community to 'low mood'; it names 'low mod' instead"));
  EXPECT_THAT(error("sleep,1\nlow mood,\n=café,NA\n"), HasSubstr("to 'low mood', '=café'"));
  EXPECT_THAT(error("sleep,1\nsleep,2\n"), HasSubstr("line 2: 'sleep' is put in '2'"));
  EXPECT_THAT(error("sleep,1,2\n"), HasSubstr("line 1 has 3 cells"));
  EXPECT_THAT(error(""), HasSubstr("NAME,COMMUNITY"));
}

}  // namespace
}  // namespace boltzlab
