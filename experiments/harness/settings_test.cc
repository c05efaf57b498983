#include "experiments/harness/settings.h"

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Settings Example(Profile profile = Profile::kPaper) {
  return {
      {{"a.replicates", Origin::kPaper, Whole(1, 100, CpuSecondsEach(60)), {"20", "2", "90"}},
       {"a.variables", Origin::kPaper, ListOf(Whole(2, 20, BytesPerState(8))), {"10", "", "8,12"}},
       {"a.rate", Origin::kOurs, Real(0, 1), {"0.5"}},
       {"b.smoothing", Origin::kOurs, OneOf({"floor", "half"}), {"floor"}}},
      profile};
}

std::string ErrorOfSetting(const std::string& assignment) {
  Settings settings = Example();
  try {
    settings.Assign(assignment);
  } catch (const InputError& error) {
    EXPECT_EQ(settings.values(), Example().values());
    return error.what();
  }
  return "";
}

TEST(Settings, AProfileWithoutItsOwnDefaultTakesThePapers) {
  const Settings smoke = Example(ParseProfile("smoke"));
  EXPECT_EQ(smoke.Count("a.replicates"), 2);
  EXPECT_THAT(smoke.Counts("a.variables"), ElementsAre(10));
  const Settings deep = Example(ParseProfile("deep"));
  EXPECT_THAT(deep.Counts("a.variables"), ElementsAre(8, 12));
  EXPECT_EQ(deep.Number("a.rate"), 0.5);
  EXPECT_EQ(Example(ParseProfile("paper")).Count("a.replicates"), 20);
  EXPECT_THROW(ParseProfile("quick"), InputError);
}

TEST(Settings, EqualValuesHaveEqualTexts) {
  Settings one = Example();
  Settings other = Example();
  for (const char* text : {"a.replicates=1e2", "a.variables=[12, 3]", "a.rate=-0"})
    one.Assign(text);
  for (const char* text : {" a.replicates = 100 ", "a.variables=3,12.0", "a.rate=0"})
    other.Assign(text);
  EXPECT_EQ(one.values(), other.values());
  EXPECT_EQ(one.Text("a.variables"), "[3,12]");
}

TEST(Settings, AnUnknownKeyNamesTheNearest) {
  EXPECT_THAT(ErrorOfSetting("a.replicats=3"), HasSubstr("the nearest is 'a.replicates'"));
  EXPECT_THAT(ErrorOfSetting("smoothing=half"), HasSubstr("the nearest is 'b.smoothing'"));
  EXPECT_THAT(ErrorOfSetting("a.rate"), HasSubstr("KEY=VALUE"));
}

TEST(Settings, ABadValueNamesTheKeyAndWhatItTakes) {
  for (const std::string value : {"0", "-1", "2.5"}) {
    EXPECT_EQ(ErrorOfSetting("a.replicates=" + value),
              "a.replicates is " + value + ", and must be a whole number from 1 to 100");
  }
  for (const std::string value : {"", "ten", "nan", "inf", "1,2"}) {
    EXPECT_EQ(ErrorOfSetting("a.replicates=" + value),
              "a.replicates takes a whole number from 1 to 100, not '" + value + "'");
  }
  EXPECT_THAT(ErrorOfSetting("a.rate=1.01"), HasSubstr("a number from 0 to 1"));
  EXPECT_THAT(ErrorOfSetting("b.smoothing=0"), HasSubstr("one of floor, half"));
  EXPECT_THAT(ErrorOfSetting("a.variables=[]"), HasSubstr("takes a whole number"));
  EXPECT_THAT(ErrorOfSetting("a.variables=3,4,3.0"), HasSubstr("3 twice"));
  EXPECT_THAT(ErrorOfSetting("a.variables=" + std::string(64, ',')), HasSubstr("65 values"));
}

TEST(Settings, ASizeOverItsLimitSaysWhatItWouldNeed) {
  EXPECT_THAT(ErrorOfSetting("a.variables=4,40"),
              AllOf(HasSubstr("8 TiB"), HasSubstr("limit is 20")));
  EXPECT_THAT(ErrorOfSetting("a.replicates=600"), HasSubstr("10.0 h"));
}

TEST(Settings, LoadTablesAndDottedKeysFromToml) {
  const ScratchFolder folder;
  WriteFile(folder / "run.toml",
            "b.smoothing = 'half'\n[a]\nreplicates = 7\nvariables = [5, 4]\nrate = 1e-5\n");
  Settings settings = Example();
  settings.Load(folder / "run.toml");
  EXPECT_EQ(settings.Text("b.smoothing"), "half");
  EXPECT_EQ(settings.Count("a.replicates"), 7);
  EXPECT_THAT(settings.Counts("a.variables"), ElementsAre(4, 5));
  EXPECT_EQ(settings.Number("a.rate"), 1e-5);
}

TEST(Settings, AFileOfALaterVersionIsRefusedBeforeItsKeysAreRead) {
  const ScratchFolder folder;
  Settings settings = Example();
  WriteFile(folder / "run.toml", "version = 1\na.replicates = 7\n");
  settings.Load(folder / "run.toml");
  EXPECT_EQ(settings.Count("a.replicates"), 7);
  for (const std::string version : {"2", "0"}) {
    WriteFile(folder / "run.toml", "a.novelty = 1\nversion = " + version + "\n");
    EXPECT_THAT(ErrorOf([&] { settings.Load(folder / "run.toml"); }),
                AllOf(HasSubstr("line 2: the format version is"), HasSubstr("reads up to 1")));
  }
  for (const std::string version : {"'1'", "1.0", "true"}) {
    WriteFile(folder / "run.toml", "version = " + version + "\n");
    EXPECT_THAT(ErrorOf([&] { settings.Load(folder / "run.toml"); }),
                HasSubstr("must be a number"));
  }
}

TEST(Settings, TomlErrorsNameTheFileAndTheLine) {
  const ScratchFolder folder;
  for (const std::string line :
       {"rate = ", "rate = 2", "rate = true", "rte = 1", "rate = 1979-05-27"}) {
    WriteFile(folder / "run.toml", "[a]\n" + line + "\n");
    EXPECT_THAT(ErrorOf([&] { Example().Load(folder / "run.toml"); }),
                HasSubstr("run.toml, line 2: "))
        << line;
  }
  EXPECT_THROW(Example().Load(folder / "absent.toml"), InputError);
}

}  // namespace
}  // namespace boltzlab
