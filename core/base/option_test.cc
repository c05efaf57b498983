#include "core/base/option.h"

#include "core/base/check.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(OptionTest, ANumberMustBeFiniteAndInItsRange) {
  std::optional<double> rate;
  const std::vector<Option> options = {{"rate", &rate, "", {.low = 0, .open = true}}};
  const auto error_at = [&](std::optional<double> value) {
    rate = value;
    return ErrorOf([&] { CheckValues(options); });
  };
  EXPECT_EQ(error_at(std::nullopt), "");
  EXPECT_EQ(error_at(1e-300), "");
  EXPECT_EQ(error_at(0), "rate is 0, and must be a number above 0");
  EXPECT_NE(error_at(NAN), "");
  EXPECT_NE(error_at(HUGE_VAL), "");
}

TEST(OptionTest, ATextMustBeOneOfItsChoices) {
  std::string rule = "xor";
  const std::vector<Option> options = {{"rule", &rule, "", {}, {"and", "or"}}};
  EXPECT_EQ(ErrorOf([&] { CheckValues(options); }), "rule is one of and, or, not 'xor'");
}

TEST(OptionTest, TextIsReadByTheTypeOfItsTarget) {
  uint64_t count = 0;
  std::optional<double> rate;
  std::vector<uint64_t> layers;
  Assign({"count", &count}, "010");
  Assign({"rate", &rate}, "1e-2");
  Assign({"layers", &layers}, "3, 2");
  EXPECT_EQ(count, 10);
  EXPECT_EQ(rate, 0.01);
  EXPECT_THAT(layers, testing::ElementsAre(3, 2));
  for (const std::string text : {"-1", "1.5", "", "18446744073709551616"}) {
    EXPECT_EQ(ErrorOf([&] { Assign({"count", &count}, text); }),
              "count takes a whole number of at least 0, not '" + text + "'");
  }
  EXPECT_EQ(ErrorOf([&] { Assign({"rate", &rate}, "nan"); }), "rate takes a number, not 'nan'");
  EXPECT_EQ(ErrorOf([&] { Assign({"layers", &layers, "", {1, 9}}, "0"); }),
            "layers is 3,2,0, and each must be a whole number from 1 to 9");
}

TEST(DiagnosticTest, EachFrontEndSpellsTheOptions) {
  const InputError error(Diagnostic{.place = "a.csv, line 2",
                                    .option = "skip",
                                    .message = "is {too} large",
                                    .remedies = {{"skip", "1"}, {"drop", "", "to go on"}}});
  EXPECT_STREQ(error.what(), "a.csv, line 2: skip is {too} large; use skip=1, or drop to go on");
  EXPECT_EQ(error.diagnostic().severity, Severity::kError);
  const auto in_brackets = [](std::string_view option, std::string_view value) {
    return fmt::format("<{}{}>", option, value);
  };
  EXPECT_EQ(ToText(error.diagnostic(), in_brackets),
            "a.csv, line 2: <skip> is {too} large; use <skip1>, or <drop> to go on");
}

}  // namespace
}  // namespace boltzlab
