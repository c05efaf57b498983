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
