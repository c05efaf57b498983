#include <fmt/format.h>
#include <zlib.h>

#include <cmath>

#include "core/base/file.h"
#include "core/io/testing.h"

namespace boltzlab {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string Gzipped(const std::string& text) {
  const ScratchFolder folder;
  gzFile file = gzopen((folder / "f").c_str(), "wb");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  return ReadFile(folder / "f");
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

std::string Npy(std::string_view type, bool column_major, std::string_view shape,
                const std::string& cells) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, column_major ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + cells;
}

template <class Number>
std::string Bytes(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

// Only a file can be gzipped.
std::string ReadAsFile(const std::string& bytes, const ReadOptions& options = {}) {
  const ScratchFolder folder;
  WriteFile(folder / "f", bytes);
  return Sketch(ReadData(Input::FromFile(folder / "f"), options));
}

TEST(EncodingTest, AMarkOrTheOptionNamesTheEncoding) {
  EXPECT_EQ(Read("caf\xE9,\x80\n1,0\n", {.encoding = "windows-1252"}), "café,€: 10");
  EXPECT_EQ(Read("\xE4\xE0,b\n1,0\n", {.encoding = "cp1251"}), "да,b: 10");
  EXPECT_EQ(Read("\uFEFFcafé,b\n1,0\n", {.encoding = "latin1"}), "café,b: 10");
  EXPECT_EQ(Read("\xFF\xFE\0\0\xE9\0\0\0\n\0\0\0\x31\0\0\0"s), "é: 1");
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(Read(Utf16(u"\uFEFFcafé\t😀\r\n1\t0\r\n", big_endian)), "café,😀: 10");
    EXPECT_EQ(Read(Utf16(u"café,b\n1,0\n", big_endian),
                   {.encoding = big_endian ? "UTF-16BE" : "UTF-16LE"}),
              "café,b: 10");
  }
}

// The long name puts the end of a buffer inside some character.
TEST(EncodingTest, NoCharacterIsBrokenBetweenBuffers) {
  std::u16string wide = u"\uFEFF";
  std::string name;
  for (int i = 0; i < 40'000; ++i) {
    wide += u"😀é";
    name += "😀é";
  }
  EXPECT_TRUE(Read(Utf16(wide + u",b\n1,0\n", false)) == name + ",b: 10");
  EXPECT_TRUE(Read(name + ",b\n1,0\n") == name + ",b: 10");
}

TEST(EncodingTest, TextThatDoesNotDecodeIsNamedByItsPlace) {
  const auto names = [](const char* place) {
    return testing::AllOf(HasSubstr(place), HasSubstr("use encoding=NAME"));
  };
  EXPECT_THAT(ReadError("a,b\n1,no\n0,caf\xE9\n"), names("f, line 3, byte 6: this is not UTF-8"));
  EXPECT_THAT(ReadError(Utf16(u"a,b\n1,0\n", false)), names("line 1, byte 2"));
  EXPECT_THAT(ReadError("a,b\n1,\x81\n", {.encoding = "cp1252"}),
              names("line 2, byte 3: this is not cp1252"));
  EXPECT_THAT(ReadError(Utf16(u"\uFEFFa,b\n1,0\n", false) + "1"), HasSubstr("cut short"));
  EXPECT_THAT(ReadError("a,b\n1,0\n", {.encoding = "klingon"}),
              HasSubstr("encoding 'klingon' is unknown"));
}

TEST(GzipTest, ReadsEveryMemberAndNoticesDamage) {
  const std::string packed = Gzipped("a,b\n1,0\n") + Gzipped("0,1\n");
  const auto error = [](const std::string& bytes) { return ErrorOf([&] { ReadAsFile(bytes); }); };
  EXPECT_EQ(ReadAsFile(packed), "a,b: 10 01");
  for (size_t cut = 1; cut < 22; ++cut)
    EXPECT_THAT(error(packed.substr(0, packed.size() - cut)), HasSubstr("cut short")) << cut;
  EXPECT_THAT(error(packed + "junk"), HasSubstr("damaged"));
  EXPECT_THAT(error(packed + "1,1\n"), HasSubstr("damaged"));
  std::string changed = packed;
  ++changed[changed.size() - 6];  // In the checksum.
  EXPECT_THAT(error(changed), HasSubstr("damaged"));
  EXPECT_EQ(ReadAsFile(packed + std::string(100'000, '\0')), "a,b: 10 01");
}

TEST(ForeignFormatTest, IsNamedWithWhatToDo) {
  for (const std::string& start :
       {"PK\3\4"s, "$FL2@(#)"s, "$FL3@(#)"s, "<stata_dta>"s, "r\2\1\0"s}) {
    EXPECT_THAT(ReadError(start), HasSubstr("the boltzlab program reads"));
  }
  EXPECT_THAT(ReadError("\xD0\xCF\x11\xE0"), HasSubstr("save it as .xlsx"));
}

TEST(NpyTest, EveryTypeAndOrderGivesTheSameTable) {
  for (const std::string& file : {
           Npy("|b1", false, "(2, 3)", "\1\0\0\1\1\0"s),
           Npy("|u1", true, "(2, 3)", "\1\1\0\1\0\0"s),
           Npy("|i1", false, "(2, 3)", "\1\xFF\xFF\1\1\xFF"),
           Npy(">i2", false, "(2, 3)", "\0\1\0\0\0\0\0\1\0\1\0\0"s),
           Npy("<i8", false, "(2, 3)", Bytes<int64_t>({1, -1, -1, 1, 1, -1})),
           Npy("<f2", false, "(2, 3)",
               Bytes<uint16_t>({0x3C00, 0xBC00, 0xBC00, 0x3C00, 0x3C00, 0xBC00})),
           Gzipped(Npy("<f4", false, "(2, 3)", Bytes<float>({1, 0, 0, 1, 1, 0}))),
       }) {
    EXPECT_EQ(ReadAsFile(file), "V1,V2,V3: 100 110");
    EXPECT_EQ(ReadAsFile(file, {.transpose = true}), "V1,V2: 11 01 00");
  }
  EXPECT_EQ(Read(Npy("<f8", false, "(3,)", Bytes<double>({0.7, NAN, 0.2})), {.threshold = 0.5}),
            "V1: 1 ? 0");
}

TEST(NpyTest, AThresholdHoldsForFloatsInEitherOrder) {
  const std::string cells = Bytes<float>({0.7F, 0.69F, 0.69F, NAN});
  const Coding coding{.threshold = 0.7};
  for (const bool column_major : {false, true}) {
    EXPECT_EQ(Read(Npy("<f4", column_major, "(2, 2)", cells),
                   {.expected = {{"a", coding}, {"b", coding}}}),
              "a,b: 10 0?");
  }
}

TEST(NpyTest, HalvesHaveTheirExactValues) {
  // The least above 0, the least normal one, the nearest to 1/3, and the greatest.
  for (const auto& [bits, number] : {std::pair<uint16_t, double>{0x0001, 0x1p-24},
                                     {0x0400, 0x1p-14},
                                     {0x3555, 0.333251953125},
                                     {0x7BFF, 65504}}) {
    const std::string file =
        Npy("<f2", false, "(3,)",
            Bytes<uint16_t>({bits, static_cast<uint16_t>(bits | 0x8000), 0x7E00}));
    EXPECT_EQ(Read(file, {.threshold = number}), "V1: 1 0 ?");
    EXPECT_EQ(Read(file, {.threshold = std::nextafter(number, HUGE_VAL)}), "V1: 0 0 ?");
  }
}

TEST(NpyTest, RefusesWhatIsNoTable) {
  EXPECT_THAT(ReadError(Npy("|O", false, "(1, 1)", "x")), HasSubstr("booleans, integers"));
  EXPECT_THAT(ReadError(Npy("|b1", false, "(1, 1, 1)", "\1")), HasSubstr("3 dimensions"));
  EXPECT_THAT(ReadError(Npy("|b1", false, "(2, 2)", "\1\1\1")), HasSubstr("cut short"));
  EXPECT_THAT(ReadError(Npy("|b1", false, "(99999999999, 2)", "")), HasSubstr("limit"));
  EXPECT_THAT(ReadError(Npy("|u1", true, "(4, 2)", "\0\1\0\1\0\1\7\1"s)),
              HasSubstr("row 3, column 2"));
}

TEST(MatrixMarketTest, ReadsCoordinatesAndArrays) {
  const std::string banner = "%%MatrixMarket matrix ";
  for (const char* body : {"coordinate pattern general\n% remark\n2 3 3\n2 2\n1 1\n2 1\n",
                           "coordinate real general\n2 3 4\n2 2 1.0\n1 3 0\n1 1 1\n2 1 1e0\n",
                           "array integer general\n2 3\n1\n1\n0\n1\n0\n0\n"}) {
    EXPECT_EQ(Read(banner + body), "V1,V2,V3: 100 110");
    EXPECT_EQ(Read(banner + body, {.transpose = true}), "V1,V2: 11 01 00");
  }
  EXPECT_EQ(Read(banner + "array real symmetric\n3 3\n0\n1\n0\n1\n1\n0\n"),
            "V1,V2,V3: 010 111 010");
  const std::string pattern = banner + "coordinate pattern general\n";
  EXPECT_THAT(ReadError(pattern + "2 2 1\n3 1\n"), HasSubstr("line 3: an entry's row is '3'"));
  EXPECT_THAT(ReadError(pattern + "2 2 2\n1 1\n"), HasSubstr("cut short"));
  const std::string repeats =
      banner + "coordinate unsigned-integer general\n1 2 3\n1 2 1\n1 1 1\n1 2 1\n";
  EXPECT_EQ(Read(repeats), "V1,V2: 11");
  const DataTable counted = ReadText(repeats, {.threshold = 2});
  EXPECT_EQ(Sketch(counted), "V1,V2: 01");
  EXPECT_EQ(Read(repeats, {.expected = counted.variables}), "V1,V2: 01");
  EXPECT_THAT(ReadError(pattern + "900000000 9000 0\n"), HasSubstr("limit"));
}

}  // namespace
}  // namespace boltzlab
