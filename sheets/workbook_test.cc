#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <map>

#include "core/base/text.h"
#include "core/io/testing.h"
#include "sheets/office_formats.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Parts = std::map<std::string, std::string>;

std::string Zipped(const Parts& parts) {
  std::string bytes(1 << 16, '\0');
  size_t size = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_open_memory(zip, bytes.data(), bytes.size(), &size);
  for (const auto& [path, text] : parts) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(zip, entry);
    archive_write_data(zip, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  return bytes.substr(0, size);
}

struct TestSheet {
  std::string name;
  std::string rows;
  std::string state = "visible";
  std::string after_rows;
};

// The shared strings are a, b, Yes and No, and style 1 is a date.
Parts WorkbookParts(const std::vector<TestSheet>& sheets) {
  const auto link = [](const std::string& id, std::string_view type, const std::string& target) {
    return fmt::format(R"(<Relationship Id="{}" Type="urn:x/{}" Target="{}"/>)", id, type, target);
  };
  Parts parts = {{"_rels/.rels", "<Relationships>" + link("w", "officeDocument", "xl/book.xml") +
                                     "</Relationships>"},
                 {"xl/strings.xml",
                  "<sst><si><t>a</t></si><si><t>b</t><rPh><t>guide</t></rPh></si>"
                  "<si><r><t>Y</t></r><r><t>es</t></r></si><si><t>No</t></si></sst>"},
                 {"xl/styles.xml",
                  R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/>)"
                  R"(<numFmt numFmtId="165" formatCode="[Red]0&quot; days&quot;"/></numFmts>)"
                  R"(<cellXfs><xf numFmtId="165"/><xf numFmtId="164"/></cellXfs></styleSheet>)"}};
  std::string links =
      link("s", "sharedStrings", "strings.xml") + link("t", "styles", "/xl/styles.xml");
  std::string list;
  for (const auto& [name, rows, state, after_rows] : sheets) {
    links += link(name, "worksheet", "sheets/" + name + ".xml");
    list += fmt::format(R"(<x:sheet name="{0}" state="{1}" r:id="{0}"/>)", name, state);
    parts["xl/sheets/" + name + ".xml"] =
        fmt::format("<worksheet><sheetData>{}</sheetData>{}</worksheet>", rows, after_rows);
  }
  parts["xl/book.xml"] = "<x:workbook><x:sheets>" + list + "</x:sheets></x:workbook>";
  parts["xl/_rels/book.xml.rels"] = "<Relationships>" + links + "</Relationships>";
  return parts;
}

std::string OneSheet(const std::string& rows) { return Zipped(WorkbookParts({{"Data", rows}})); }

ReadOptions InProgram(ReadOptions options = {}) {
  options.more_formats = ReadOfficeFormats;
  return options;
}

constexpr const char* kNamesRow = R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>)";

std::string RowOfNumbers(int a, int b) {
  return fmt::format("<row><c><v>{}</v></c><c><v>{}</v></c></row>", a, b);
}

TEST(WorkbookTest, ReadsEveryKindOfCell) {
  const std::string book = OneSheet(R"xml(
    <row r="2"><c r="C2" t="inlineStr"><is><t>A title</t></is></c></row>
    <row r="4"><c r="C4" t="s"><v>0</v></c><c t="s"><v>1</v></c>
      <c t="inlineStr"><is><r><t>x,</t></r><r><t> </t></r><r><t>"y"&#10;&amp;</t></r></is></c>
      <c t="str"><v>when</v></c></row>
    <row r="5"><c r="C5" t="s"><v>2</v></c><c t="b"><v>0</v></c><c><f>1+0</f><v>1</v></c>
      <c s="1"><v>45352.5</v></c><c r="XFD5" s="1"/></row>
    <row r="7"><c r="C7" t="s"><v>3</v></c><c r="E7" t="e"><v>#N/A</v></c><c s="1"><v>45353</v></c></row>
    <row r="8"><c r="C8" t="str"><f>A1</f><v></v></c><c t="b"><v>1</v></c><c t="n"><v>0.0E0</v></c>
      <c s="1"><v>45354</v></c></row>
    <row r="900"><c r="A900" s="1"/></row>)xml");
  EXPECT_EQ(Read(book, InProgram()), "a,b,x, \"y\" &: 101 0?? ?10");
  EXPECT_EQ(Read(book, InProgram({.drop = {"when"}, .blank_is_zero = true})),
            "a,b,x, \"y\" &: 101 000 00? 010");
  const LabelledTable table =
      ReadLabelled(Input::FromBytes("f", book), InProgram({.label_columns = {"when"}}));
  EXPECT_THAT(table.labels[0].cells,
              ElementsAre("2024-03-01 12:00:00", "2024-03-02", "2024-03-03"));
}

TEST(WorkbookTest, AFaultIsNamedByItsCell) {
  const std::string rows = kNamesRow + RowOfNumbers(0, 1) + RowOfNumbers(1, 0) + RowOfNumbers(1, 1);
  EXPECT_THAT(
      ReadError(OneSheet(rows + R"(<row><c r="B5" t="str"><v>maybe</v></c></row>)"), InProgram()),
      HasSubstr("f, sheet 'Data', cell B5 ('b'): 'maybe' is neither"));
  EXPECT_THAT(
      ReadError(OneSheet(rows + R"(<row><c r="AB5" t="s"><v>9</v></c></row>)"), InProgram()),
      HasSubstr("cell AB5: the workbook is damaged"));
  const DataTable data =
      ReadText(OneSheet(rows + "<row><c><f>A2</f><v/></c><c><v>0</v></c></row>"), InProgram());
  EXPECT_EQ(Sketch(data), "a,b: 01 10 11 ?0");
  EXPECT_THAT(WarningsOf(data), ElementsAre(Says("cell A5: a formula has no stored value")));
}

TEST(WorkbookTest, ASheetMustBeNamedOnlyIfSeveralHaveData) {
  const TestSheet first{"One", kNamesRow + RowOfNumbers(0, 1)};
  const TestSheet second{"Two", kNamesRow + RowOfNumbers(1, 0)};
  EXPECT_EQ(Read(Zipped(WorkbookParts({{"Empty", ""}, {"Old", first.rows, "hidden"}, second})),
                 InProgram()),
            "a,b: 10");
  const std::string both = Zipped(WorkbookParts({first, second}));
  EXPECT_THAT(ReadError(both, InProgram()),
              AllOf(HasSubstr("'One', 'Two'"), HasSubstr("use sheet")));
  EXPECT_EQ(Read(both, InProgram({.sheet = "two"})), "a,b: 10");
  EXPECT_EQ(Read(both, InProgram({.sheet = "1"})), "a,b: 01");
  EXPECT_THAT(ReadError(both, InProgram({.sheet = "3"})), HasSubstr("no sheet '3'"));
}

TEST(WorkbookTest, RefusesWhatIsDamagedOrPastALimit) {
  const std::string rows = kNamesRow + RowOfNumbers(0, 1);
  const std::string book = OneSheet(rows);
  EXPECT_THAT(ReadError(book.substr(0, 600), InProgram()), HasSubstr("damaged or cut short"));
  EXPECT_THAT(ReadError(OneSheet("<row>"), InProgram()), HasSubstr("is damaged"));
  EXPECT_THAT(ReadError(OneSheet(rows + R"(<row r="1"/>)"), InProgram()),
              HasSubstr("out of order"));
  EXPECT_THAT(ReadError(Zipped({{"data.csv", "a,b\n"}}), InProgram()),
              HasSubstr("no .xlsx workbook"));
  EXPECT_THAT(ReadError(OneSheet(rows + R"(<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>)"),
                        InProgram()),
              HasSubstr("cell XFD1048576: the table reaches to here"));
  const auto error = [](const std::string& bytes, const OfficeLimits& limits) {
    return ErrorOf([&] { ReadWorkbook("f", bytes, {}, limits); });
  };
  const std::string padded = OneSheet(rows + std::string(1 << 20, ' '));
  EXPECT_EQ(error(padded, {.xml_bytes = 2 << 20}), "");
  EXPECT_THAT(error(padded, {.xml_bytes = 1 << 20}),
              HasSubstr("unpacks to more than the limit of 1 MiB"));
  EXPECT_THAT(error(book, {.file_bytes = 5}), HasSubstr("more text than"));
}

// Each row has its cells between commas. One that starts with # is an error.
std::string SheetOf(const std::vector<std::string>& rows,
                    const std::vector<std::string>& merged = {}) {
  TestSheet sheet{"Data"};
  for (const std::string& row : rows) {
    sheet.rows += "<row>";
    for (const std::string& cell : Split(row, ',')) {
      const char* type = cell.starts_with('#') ? "e" : ParseNumber(cell) ? "n" : "str";
      sheet.rows += fmt::format(R"(<c t="{}"><v>{}</v></c>)", type, cell);
    }
    sheet.rows += "</row>";
  }
  for (const std::string& range : merged)
    sheet.after_rows += fmt::format(R"(<mergeCell ref="{}"/>)", range);
  sheet.after_rows = "<mergeCells>" + sheet.after_rows + "</mergeCells>";
  return Zipped(WorkbookParts({sheet}));
}

TEST(WorkbookTest, ANumberHasTheDigitsThatExcelShows) {
  for (int tenths = 1; tenths < 30; ++tenths) {
    const double sum = tenths / 10.0 + 0.1;
    const std::string book =
        SheetOf({"a", fmt::format("{:.17g}", sum), fmt::format("{:.17g}", sum - 1e-13)});
    EXPECT_EQ(Read(book, InProgram({.threshold = (tenths + 1) / 10.0})), "a: 1 0") << sum;
  }
}

TEST(WorkbookTest, AnErrorIsMissingAndNoEmptyCell) {
  for (const std::string error : {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!"}) {
    const DataTable data = ReadText(SheetOf({"a,b", "1,1", "0," + error, "1," + error, "0,"}),
                                    InProgram({.blank_is_zero = true}));
    EXPECT_EQ(Sketch(data), "a,b: 11 0? 1? 00");
    EXPECT_THAT(data.diagnostics, Contains(Says("cell B3: an error")));
  }
}

TEST(WorkbookTest, EveryEscapeIsACharacter) {
  EXPECT_EQ(Read(SheetOf({"a_x0020_b,_x005F_x0041_,_xD83D__xde00_,max_x_x12_,_x00e9__x000A_e",
                          "Yes_x000D_,1,1,1,1", "_x004E_o,0,0,0,0", "Yes,0,0,0,0"}),
                 InProgram()),
            "a b,_x0041_,\U0001F600,max_x_x12_,\u00E9 e: 11111 00000 10000");
}

TEST(WorkbookTest, AMergedValueFillsItsRange) {
  const auto read = [](const std::vector<std::string>& rows,
                       const std::vector<std::string>& merged) {
    return Read(SheetOf(rows, merged), InProgram({.blank_is_zero = true}));
  };
  EXPECT_EQ(read({"a,b,c", "1,0,1", ",1,", "0,,", "0,1,0", "1,,"}, {"A2:A4", "B3:C4", "A6:C7"}),
            "a,b,c: 101 111 111 010 111 111");
  EXPECT_EQ(read({"a,b,c", "1,0,1", "N/A,,", "0,1,0"}, {"A3:C3"}), "a,b,c: 101 ??? 010");
  const std::vector<std::string> dressed = {"A survey,,,", "id,Symptoms,,", ",a,b,c",    "p1,1,0,1",
                                            "p2,0,1,0",    "p3,1,1,0",      "By post,,,"};
  EXPECT_EQ(Read(SheetOf(dressed, {"A1:D1", "A2:A3", "B2:D2", "A7:D7"}), InProgram()),
            Read(SheetOf(dressed), InProgram()));
  EXPECT_THAT(ReadError(SheetOf({"a,b", "0,1"}, {"B2:XFD1048576"}), InProgram()),
              HasSubstr("more cells than the limit"));
  EXPECT_THAT(ReadError(SheetOf({"a,b", "0,1"}, {"B2:A1"}), InProgram()), HasSubstr("damaged"));
}

TEST(WorkbookTest, HiddenRowsAreReadWithAWarning) {
  const std::string hidden = ReplaceAll(RowOfNumbers(1, 0), "<row>", R"(<row hidden="1">)");
  const DataTable data =
      ReadText(OneSheet(kNamesRow + RowOfNumbers(0, 1) + hidden + hidden + R"(<row hidden="1"/>)"),
               InProgram());
  EXPECT_EQ(Sketch(data), "a,b: 01 10 10");
  EXPECT_THAT(WarningsOf(data), ElementsAre(Says("cell A3: the sheet hides 2 rows")));
}

}  // namespace
}  // namespace boltzlab
