#include <readstat.h>

#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "core/base/text.h"
#include "core/io/testing.h"
#include "sheets/office_formats.h"

namespace boltzlab {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Flavour {
  bool spss = false;
  readstat_compress_t compression = READSTAT_COMPRESS_NONE;
  uint8_t version = 0;
};

constexpr std::array<Flavour, 6> kFlavours = {{{true, READSTAT_COMPRESS_NONE, 2},
                                               {true, READSTAT_COMPRESS_ROWS, 2},
                                               {true, READSTAT_COMPRESS_BINARY, 3},
                                               {false, READSTAT_COMPRESS_NONE, 114},
                                               {false, READSTAT_COMPRESS_NONE, 117},
                                               {false, READSTAT_COMPRESS_NONE, 118}}};

// Five people. 9 and 97 to 99 are declared missing in SPSS, and are .a and .z in Stata.
std::string SurveyFile(Flavour flavour) {
  std::string bytes;
  readstat_writer_t* writer = readstat_writer_init();
  readstat_set_data_writer(writer, [](const void* data, size_t count, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), count);
    return static_cast<ssize_t>(count);
  });
  readstat_writer_set_file_format_version(writer, flavour.version);
  readstat_writer_set_compression(writer, flavour.compression);
  const auto add_labelled = [&](const char* name, const std::map<int, const char*>& labels) {
    readstat_label_set_t* set = readstat_add_label_set(
        writer, flavour.spss ? READSTAT_TYPE_DOUBLE : READSTAT_TYPE_INT32, name);
    for (const auto& [code, label] : labels) {
      if (flavour.spss) readstat_label_double_value(set, code, label);
      if (!flavour.spss) readstat_label_int32_value(set, code, label);
    }
    readstat_variable_t* variable = readstat_add_variable(writer, name, READSTAT_TYPE_DOUBLE, 8);
    readstat_variable_set_label_set(variable, set);
    return variable;
  };
  readstat_variable_t* smokes = add_labelled("smokes", {{1, "Yes"}, {2, "No"}});
  readstat_variable_t* mood = add_labelled("mood", {{1, "Never"}, {3, "Sometimes"}, {5, "Always"}});
  readstat_variable_t* ticked = readstat_add_variable(writer, "ticked", READSTAT_TYPE_STRING, 8);
  readstat_variable_t* weight = readstat_add_variable(writer, "w", READSTAT_TYPE_FLOAT, 4);
  readstat_variable_t* day = readstat_add_variable(writer, "day", READSTAT_TYPE_DOUBLE, 8);
  readstat_variable_set_format(day, flavour.spss ? "DATE11" : "%td");
  if (flavour.spss) {
    readstat_variable_add_missing_double_value(smokes, 9);
    readstat_variable_add_missing_double_range(mood, 97, 99);
    readstat_writer_set_fweight_variable(writer, weight);
  }
  (flavour.spss ? readstat_begin_writing_sav : readstat_begin_writing_dta)(writer, &bytes, 5);
  const auto insert = [&](readstat_variable_t* variable, double number) {
    if (std::isnan(number)) return readstat_insert_missing_value(writer, variable);
    if (number < 9 || flavour.spss) return readstat_insert_double_value(writer, variable, number);
    return readstat_insert_tagged_missing_value(writer, variable, number == 9 ? 'a' : 'z');
  };
  for (int r = 0; r < 5; ++r) {
    readstat_begin_row(writer);
    insert(smokes, std::array<double, 5>{1, 2, 9, NAN, 1}[r]);
    insert(mood, std::array<double, 5>{5, 98, 1, 3, 2}[r]);
    readstat_insert_string_value(writer, ticked, std::array{"yes", "no", "", "no", "yes"}[r]);
    readstat_insert_float_value(writer, weight, r == 0 ? 0.5F : 2);
    readstat_insert_double_value(writer, day, flavour.spss ? (141'428 + r) * 86'400.0 : 3653 + r);
    readstat_end_row(writer);
  }
  EXPECT_EQ(readstat_end_writing(writer), READSTAT_OK);
  readstat_writer_free(writer);
  return bytes;
}

TEST(StatisticsFileTest, LabelsAndDeclaredMissingValuesAreHonoured) {
  for (const Flavour flavour : kFlavours) {
    const std::string file = SurveyFile(flavour);
    ReadOptions options{.threshold = 3,
                        .weights = "w",
                        .label_columns = {"day"},
                        .more_formats = ReadOfficeFormats};
    const LabelledTable table = ReadLabelled(Input::FromBytes("f", file), options);
    EXPECT_EQ(Sketch(table.data), "smokes,mood,ticked: 111 0?0 ?0? ?10 101")
        << int{flavour.version};
    EXPECT_EQ(table.data.variables[0].coding, (Coding{"No", "Yes"}));
    EXPECT_THAT(table.data.cells.weights, ElementsAre(0.5, 2, 2, 2, 2));
    EXPECT_EQ(table.labels[0].cells[1], "1970-01-02");

    options.blank_is_zero = true;
    EXPECT_EQ(Read(file, options), "smokes,mood,ticked: 111 0?0 ?00 010 101");
    options.threshold.reset();
    EXPECT_THAT(ReadError(file, options), HasSubstr("column 'mood': "));
  }
}

TEST(StatisticsFileTest, AWeightThatIsNotUsedIsMentioned) {
  EXPECT_THAT(
      ReadText(SurveyFile(kFlavours[0]), {.columns = {"smokes"}, .more_formats = ReadOfficeFormats})
          .diagnostics,
      Contains(Says("use weights=w")));
}

TEST(StatisticsFileTest, AFileThatIsCutShortIsNeverMisreadInSilence) {
  const ReadOptions options{.columns = {"smokes"}, .more_formats = ReadOfficeFormats};
  for (const Flavour flavour : kFlavours) {
    const std::string file = SurveyFile(flavour);
    for (size_t size = 12; size < file.size(); size += 3) {
      const std::string cut = file.substr(0, size);
      if (const std::string error = ReadError(cut, options); !error.empty()) {
        ASSERT_THAT(error, HasSubstr("damaged or cut short"))
            << int{flavour.version} << " " << size;
      } else if (const DataTable data = ReadText(cut, options);
                 Sketch(data) != "smokes: 1 0 ? ? 1") {
        ASSERT_THAT(data.diagnostics, Contains(Says("may be cut short"))) << size;
      }
    }
  }
}

TEST(StatisticsFileTest, OnlyTheColumnsInUseCountTowardsTheLimit) {
  const auto error = [](const ReadOptions& options, const OfficeLimits& limits) {
    return ErrorOf([&] {
      ReadStatisticsFile(StatisticsPackage::kSpss, "f", SurveyFile(kFlavours[2]), options, limits);
    });
  };
  EXPECT_THAT(error({}, {.cells = 5}), HasSubstr("use columns"));
  EXPECT_EQ(error({.columns = {"smokes"}}, {.cells = 5}), "");
  EXPECT_THAT(error({.columns = {"smokes"}}, {.passed_cells = 24}), HasSubstr("limit of 24"));
}

template <class Number>
std::string BytesOf(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// The table or the error, once `old` in the file's bytes has become `changed`.
std::string ReadChanged(Flavour flavour, const std::string& old, const std::string& changed,
                        ReadOptions options) {
  const std::string file = SurveyFile(flavour);
  EXPECT_THAT(file, HasSubstr(old));
  options.more_formats = ReadOfficeFormats;
  const std::string other = ReplaceAll(file, old, changed);
  const std::string error = ReadError(other, options);
  return error.empty() ? Read(other, options) : error;
}

TEST(StatisticsFileTest, ARangeOfMissingValuesMayBeOpen) {
  constexpr double kMost = std::numeric_limits<double>::max();
  const auto read = [](double low, double high) {
    return ReadChanged(kFlavours[1], BytesOf(97.0) + BytesOf(99.0), BytesOf(low) + BytesOf(high),
                       {.columns = {"mood"}, .threshold = 3});
  };
  EXPECT_EQ(read(-kMost, 1), "mood: 1 1 ? 1 0");                     // From SPSS 21 on.
  EXPECT_EQ(read(std::nextafter(-kMost, 0), 1), "mood: 1 1 ? 1 0");  // Before.
  EXPECT_EQ(read(5, kMost), "mood: ? ? 0 1 0");
}

TEST(StatisticsFileTest, TheHeaderNeedNotCountTheRows) {
  constexpr size_t kPlaceOfCount = 80;
  for (const Flavour flavour : std::span(kFlavours).first(3)) {
    std::string file = SurveyFile(flavour);
    ASSERT_EQ(file.substr(kPlaceOfCount, 4), BytesOf(5));
    file.replace(kPlaceOfCount, 4, BytesOf(-1));
    EXPECT_EQ(Read(file, {.columns = {"smokes"}, .more_formats = ReadOfficeFormats}),
              "smokes: 1 0 ? ? 1");
  }
}

TEST(StatisticsFileTest, AStrayByteSpoilsOnlyItsOwnText) {
  EXPECT_EQ(ReadChanged(kFlavours[0], "yes ", "y\xE9s ", {.columns = {"smokes"}}),
            "smokes: 1 0 ? ? 1");
  EXPECT_EQ(ReadChanged(kFlavours[0], "yes ", "y\xE9s ", {.columns = {"ticked"}}),
            "ticked: 1 0 ? 0 1");
  EXPECT_EQ(ReadChanged(kFlavours[0], "=smokes", "=sm\xE9kes", {.columns = {"1"}}),
            "sm\uFFFDkes: 1 0 ? ? 1");
}

TEST(StatisticsFileTest, TextIsInTheEncodingThatTheFileNames) {
  const std::string file = ReplaceAll(
      ReplaceAll(SurveyFile(kFlavours[0]), BytesOf(65001), BytesOf(1251)), "=mood", "=\xE4\xE0_1");
  EXPECT_THAT(Read(file, {.columns = {"2"}, .threshold = 3, .more_formats = ReadOfficeFormats}),
              HasSubstr("\u0434\u0430_1: 1 ?"));
}

TEST(StatisticsFileTest, AnOldStataFileNeedsItsEncodingNamed) {
  for (const Flavour flavour : {kFlavours[3], kFlavours[4]}) {
    const auto read = [&](const ReadOptions& options) {
      return ReadChanged(flavour, "Sometimes", "\xE0 moiti\xE9 ", options);
    };
    EXPECT_THAT(
        read({.columns = {"mood"}, .threshold = 3}),
        testing::AllOf(HasSubstr("f, column 2: this is not UTF-8"), HasSubstr("use encoding")));
    EXPECT_EQ(read({.columns = {"mood"},
                    .missing_labels = {"à moitié"},
                    .threshold = 3,
                    .encoding = "latin1"}),
              "mood: 1 ? 0 ? 0");
    EXPECT_EQ(read({.columns = {"smokes"}}), "smokes: 1 0 ? ? 1");
  }
}

TEST(StatisticsFileTest, ALabelThatMeansNoAnswerStopsAThreshold) {
  for (const Flavour flavour : kFlavours) {
    ReadOptions options{.columns = {"mood"}, .threshold = 3};
    EXPECT_THAT(ReadChanged(flavour, "Sometimes", "No answer", options), HasSubstr("use na=3"));
    options.missing_labels = {"3"};
    EXPECT_EQ(ReadChanged(flavour, "Sometimes", "No answer", options), "mood: 1 ? 0 ? 0");
  }
}

}  // namespace
}  // namespace boltzlab
