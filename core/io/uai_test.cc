#include "core/io/uai.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

TEST(Uai, GivesEachStateTheProductOfItsFactors) {
  // A constant, a unary factor, and a pair that comes twice, in both orders.
  const UaiModel model = ParseUai(
      "MARKOV\r\n3\r\n2 2 2\r\n4\r\n0\r\n1 2\r\n2 1 0\r\n2 0 1\r\n\r\n1 7\n2 0.5 3\n4 1 2 3 "
      "4e1\n4\n5 6\n7 8",
      "small.uai");
  const BruteForce found(model.machine);
  for (size_t state = 0; state < 8; ++state) {
    const size_t a = state & 1;
    const size_t b = state >> 1 & 1;
    const double weight = 7 * (state < 4 ? 0.5 : 3) * std::array{1, 2, 3, 40}[2 * b + a] *
                          std::array{5, 6, 7, 8}[2 * a + b];
    EXPECT_NEAR(std::log(found.p[state]) + found.log_z + model.log_constant, std::log(weight),
                1e-12);
  }
}

TEST(Uai, NamesTheLineAndTheCauseOfWhatItCannotRead) {
  for (const auto& [text, words] :
       {std::pair{"BAYES 1 2 0", "line 1: the first word must be MARKOV"},
        {"MARKOV\n2\n2 3", "line 3: the number of a variable's levels is '3', and must be 2"},
        {"MARKOV 1e15", "the number of variables is '1e15'"},
        {"MARKOV 3 2 2 2 1 3 0 1 2", "the number of a factor's variables is '3'"},
        {"MARKOV 2 2 2 1 2 0 2", "a factor's variable is '2'"},
        {"MARKOV 2 2 2 1 2 1 1", "one variable twice"},
        {"MARKOV 1 2 1 1 0\n2 1 0", "line 2: an entry of a factor is '0'"},
        {"MARKOV 1 2 1 1 0 2 1", "the file ends before an entry"},
        {"MARKOV 1 2 1 1 0 2 1 1 9", "'9' follows the last factor"}}) {
    const std::string_view file = text;
    EXPECT_THAT(ErrorOf([&] { ParseUai(file, "bad.uai"); }), testing::HasSubstr(words));
  }
}

}  // namespace
}  // namespace boltzlab
