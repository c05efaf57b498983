// Tables that would give a wrong network if they were read as they stand.
#include <fmt/format.h>

#include <functional>

#include "core/base/text.h"
#include "core/io/testing.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string TableOfRows(const std::string& header, size_t rows,
                        const std::function<std::string(size_t)>& row_at) {
  std::string text = header + "\n";
  for (size_t r = 0; r < rows; ++r) text += row_at(r) + "\n";
  return text;
}

TEST(RepeatedIdTest, StopsHoweverTheRowsAreOrdered) {
  Rng rng(1);
  const std::vector<std::function<size_t(size_t)>> orders = {
      [](size_t r) { return r / 5; }, [](size_t r) { return r % 60; },
      [](size_t r) { return r * r / 1500; }, [&](size_t) { return rng.Below(60); }};
  for (const auto& person : orders) {
    for (const char* name : {"patient_id", "PatientID", "person", "who"}) {
      for (const char* prefix : {"P", "10"}) {
        for (const bool ratings : {false, true}) {
          const std::string text = TableOfRows(fmt::format("{},a,b", name), 300, [&](size_t r) {
            const size_t levels = ratings ? 5 : 2;
            return fmt::format("{}{},{},{}", prefix, person(r), rng.Below(levels),
                               rng.Below(levels));
          });
          ReadOptions options;
          if (ratings) options.threshold = 3;
          EXPECT_THAT(ReadError(text, options),
                      AllOf(HasSubstr(fmt::format("cluster={}", name)), HasSubstr("drop")));
          options.cluster = name;
          EXPECT_EQ(ReadText(text, options).cells.clusters.size(), 300);
        }
      }
    }
  }
}

TEST(RepeatedIdTest, LateRepeatsCountAndChanceOnesDoNot) {
  const auto error = [](const char* name, size_t people) {
    return ReadError(TableOfRows(fmt::format("a,{}", name), 400, [&](size_t r) {
      return fmt::format("{},x{}", r % 2, r < people ? r : r - 100);
    }));
  };
  EXPECT_THAT(error("id", 399), HasSubstr("they repeat"));
  EXPECT_THAT(error("started", 300), HasSubstr("they repeat"));
  EXPECT_EQ(error("started", 395), "");
  EXPECT_EQ(error("id", 400), "");
}

TEST(RepeatedIdTest, OnlyANameMakesClustersTheFirstAdvice) {
  Rng rng(6);
  const auto error = [&](const std::string& name) {
    const auto row = [&](size_t) {
      return fmt::format("{},{},{}", 18 + rng.Below(60), 1 + rng.Below(5), 1 + rng.Below(5));
    };
    return ReadError(TableOfRows(name + ",a,b", 300, row), {.threshold = 4});
  };
  EXPECT_THAT(error("age"), AllOf(HasSubstr("use drop=age "), HasSubstr("cluster=age "),
                                  testing::Not(HasSubstr("looks like IDs"))));
  EXPECT_THAT(error("person"),
              AllOf(HasSubstr("use cluster=person "), HasSubstr("looks like IDs")));
}

TEST(TotalTest, ASumOrARichnessStopsDespiteAFewSlips) {
  Rng rng(7);
  for (const bool richness : {false, true}) {
    for (const size_t slips : {0, 1, 4}) {
      for (const size_t error : {1, 30}) {
        const std::string text = TableOfRows("a,b,c,d,e,all", 300, [&](size_t r) {
          std::string row;
          size_t total = r < slips ? error : 0;
          for (size_t c = 0; c < 5; ++c) {
            const size_t count = rng.Below(2) * rng.Below(7);
            row += fmt::format("{},", count);
            total += richness ? std::min<size_t>(count, 1) : count;
          }
          return row + std::to_string(total);
        });
        EXPECT_THAT(ReadError(text, {.threshold = 1}),
                    HasSubstr(fmt::format("{} of 'a' to 'e'{},", richness ? "nonzero cells" : "sum",
                                          slips > 0 ? " in nearly every row" : "")));
      }
    }
  }
}

TEST(TotalTest, RowsThatCouldNotDisagreeAreNoEvidence) {
  Rng rng(8);
  // Nearly every cell has its row's usual value: rare counts, a ceiling, and ratings that agree.
  const std::vector<std::function<size_t(size_t)>> usual_values = {
      [](size_t) { return 0; }, [](size_t) { return 5; }, [](size_t r) { return 1 + r % 5; }};
  for (const auto& usual : usual_values) {
    for (const size_t one_in : {5, 20, 60}) {
      const std::string text = TableOfRows("a,b,c,d,e,f,g,h", 400, [&](size_t r) {
        std::vector<std::string> cells(8);
        for (std::string& cell : cells)
          cell = std::to_string(rng.Below(one_in) == 0 ? 1 + rng.Below(5) : usual(r));
        return Join(cells, ",");
      });
      EXPECT_EQ(ReadError(text, {.threshold = 1}), "");
    }
  }
  // One tick in each row, beside a column that is nearly always 1.
  const std::string ticks = TableOfRows("a,b,c,visits", 300, [](size_t r) {
    return fmt::format("{:d},{:d},{:d},{}", r % 3 == 0, r % 3 == 1, r % 3 == 2,
                       r % 50 == 0 ? 2 : 1);
  });
  EXPECT_EQ(ReadError(ticks, {.threshold = 1}), "");
}

TEST(TotalTest, ASumOrAMeanOfARunStops) {
  Rng rng(2);
  for (const bool mean : {false, true}) {
    for (const double missing : {0.0, 0.1}) {
      for (const size_t place : {1, 4, 9}) {
        for (const size_t parts : {3, 8}) {
          const auto with = [&](std::vector<std::string> cells, const std::string& total) {
            cells.insert(cells.begin() + static_cast<ptrdiff_t>(place), total);
            return Join(cells, ",");
          };
          const std::string text =
              TableOfRows(with(Split("id,a,b,c,d,e,f,g,h", ','), "score"), 100, [&](size_t r) {
                std::vector<std::string> cells = {fmt::format("s{}", r)};
                double sum = 0;
                double known = 0;
                for (size_t c = 0; c < 8; ++c) {
                  const size_t rating = 1 + rng.Below(5);
                  const bool gone = c > 0 && rng.Uniform() < missing;
                  cells.push_back(gone ? "NA" : std::to_string(rating));
                  sum += gone || c >= parts ? 0 : static_cast<double>(rating);
                  known += gone || c >= parts ? 0 : 1;
                }
                return with(cells, fmt::format("{:.2f}", mean ? sum / known : sum));
              });
          EXPECT_THAT(
              ReadError(text, {.threshold = 3}),
              AllOf(HasSubstr(mean ? "is the mean of" : "is the sum of"), HasSubstr("drop=score")));
          EXPECT_THAT(WarningsOf(ReadText(text, {.drop = {"score"}, .threshold = 3})), IsEmpty());
          EXPECT_THAT(WarningsOf(ReadText(text, {.threshold = 3, .thresholds = {{"score", 4}}})),
                      ElementsAre(Says("false edge")));
        }
      }
    }
  }
}

TEST(TotalTest, CopiesAndSparseCountsAreNoTotals) {
  Rng rng(3);
  const std::string text = TableOfRows("a,none,copy,again,b,c", 200, [&](size_t) {
    const auto count = [&] { return rng.Below(4) == 0 ? rng.Below(6) : 0; };
    return fmt::format("{0},0,{0},{0},{1},{2}", count(), count(), count());
  });
  EXPECT_EQ(ReadError(text, {.threshold = 1}), "");
}

TEST(AdjacencyTest, AMatrixOfANetworkIsNoTable) {
  for (const char* text :
       {",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "a b.x c\nc 0 1 0\n\"b x\" 0 0 1\na 1 1 0\n"}) {
    EXPECT_THAT(ReadError(text), HasSubstr("its rows have the names of its columns"));
    EXPECT_EQ(ReadError(text, {.columns = {"a:c"}}), "");
  }
  const auto ring = [](const char* back) {
    return TableOfRows("a b c d e f", 6, [&](size_t r) {
      std::vector<std::string> cells(6, "0");
      cells[(r + 1) % 6] = "1";
      cells[(r + 5) % 6] = back;
      return Join(cells, " ");
    });
  };
  EXPECT_THAT(ReadError(ring("1")), HasSubstr("square and symmetric"));
  EXPECT_EQ(ReadError(ring("0")), "");
}

TEST(MissingCodeTest, ANumberFarFromTheScaleStops) {
  const auto table = [](const std::string& numbers) {
    return "x,a\nno," + ReplaceAll(numbers, " ", "\nyes,") + "\n";
  };
  for (const std::string code : {"9", "99", "999", "-9", "-99", "-1", "88"}) {
    const std::string text = table("1 2 3 4 5 " + code);
    EXPECT_THAT(ReadError(text, {.threshold = 3}), HasSubstr("use na=" + code + " "));
    EXPECT_EQ(Read(text, {.missing_labels = {code}, .threshold = 3}), "x,a: 00 10 11 11 11 1?");
    EXPECT_EQ(Read(text, {.threshold = 3, .zero = {code}}), "x,a: 00 10 11 11 11 10");
  }
  EXPECT_THAT(ReadError(table("0 1 2 3 -1"), {.threshold = 3}), HasSubstr("use na=-1 "));
  for (const char* plain :
       {"1 2 3 4 5 6 7 8 9", "-2 -1 0 1 2", "0 3 40 61 99", "8 9 10 12", "-7.5 -3 2 9.1"}) {
    EXPECT_THAT(WarningsOf(ReadText(table(plain), {.threshold = 3})), IsEmpty()) << plain;
  }
  std::string ages;
  for (int age = 18; age < 90; ++age) ages += fmt::format("{} ", 18 + age * 7 % 72);
  EXPECT_THAT(ReadError(table("20 20 " + ages + "999"), {.threshold = 40}),
              AllOf(HasSubstr("line 76, column 2"), HasSubstr("na=999")));
  EXPECT_EQ(ReadError(table("20 20 " + ages + "999"), {.threshold = 40, .one = {"999"}}), "");
  // The tail of a count has gaps.
  EXPECT_THAT(WarningsOf(ReadText(table("0 0 1 2 3 4 6 9"), {.threshold = 1})),
              ElementsAre(Says("na=9 ")));
}

TEST(MissingCodeTest, AmongCountsAGapIsNoCode) {
  Rng rng(5);
  const auto error = [&](size_t most) {
    return ReadError(TableOfRows("rare,a,b,c", 200,
                                 [&](size_t r) {
                                   return fmt::format("{},{},{},{}", r < 4 ? 9 : rng.Below(4),
                                                      rng.Below(most), rng.Below(most),
                                                      rng.Below(most));
                                 }),
                     {.threshold = 1});
  };
  EXPECT_EQ(error(20), "");
  EXPECT_THAT(error(4), HasSubstr("na=9"));
}

TEST(MissingCodeTest, ItDoesNotPassForOneOfTwoLabels) {
  for (const auto& [answer, code] : std::vector<std::pair<std::string, std::string>>{
           {"1", "-99"}, {"0", "9"}, {"2", "99"}, {"yes", "Refused"}, {"no", "#REF!"}}) {
    const std::string text = fmt::format("a,b\n1,{1}\n0,{0}\n1,{1}\n0,{0}\n", answer, code);
    EXPECT_THAT(ReadError(text), AllOf(HasSubstr("no answer"), HasSubstr("use na"))) << code;
    EXPECT_EQ(Read(text, {.one = {code}}), "a,b: 11 00 11 00");
  }
  EXPECT_EQ(Read("a,b\n0,8\n255,9\n255,8\n0,9\n"), "a,b: 00 11 10 01");
}

TEST(ThresholdTest, ABinaryColumnIsNotMadeConstant) {
  constexpr std::string_view kText = "sex,mood\n0,1\n1,5\n1,3\n0,2\n0,4\n";
  EXPECT_THAT(ReadError(kText, {.threshold = 3}), HasSubstr("threshold=sex=1"));
  EXPECT_EQ(Read(kText, {.threshold = 3, .zero = {"1"}}), "sex,mood: 00 01 01 00 01");
  EXPECT_EQ(Read("rare,mood\n0,0\n1,3\n1,3\n0,2\n0,1\n", {.threshold = 3}),
            "rare,mood: 00 01 01 00 00");
  const std::string samples = TableOfRows("a", 40, [](size_t r) { return std::to_string(r % 2); });
  EXPECT_THAT(ReadError(samples, {.expected = {{"a", Coding{.threshold = 3}}}}),
              HasSubstr("coded"));
}

TEST(ManyFaultsTest, OneMessageNamesEveryColumn) {
  Rng rng(4);
  std::string header = "a";
  for (int c = 0; c < 40; ++c) header += fmt::format(",m{}", c);
  const std::string error = ReadError(TableOfRows(header, 30, [&](size_t r) {
    std::string row = std::to_string(r % 2);
    for (int c = 0; c < 40; ++c) row += fmt::format(",{}", rng.Below(9));
    return row;
  }));
  for (int c = 0; c < 40; ++c) EXPECT_THAT(error, HasSubstr(fmt::format("'m{}'", c)));
  EXPECT_THAT(error, AllOf(HasSubstr("40 columns"), HasSubstr("columns=FIRST:LAST")));
}

}  // namespace
}  // namespace boltzlab
