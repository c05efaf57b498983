#include "experiments/datasets/archive.h"

#include <set>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "experiments/datasets/catalog.h"
#include "experiments/datasets/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(BodyTokens, AreTheLowerCaseWordsAfterTheHeader) {
  EXPECT_THAT(BodyTokens("Subject: no\n\nIt's 'Quoted' o''k R2D2\n\nrock'n'roll caf\xe9s dogs'"),
              ElementsAre("it's", "quoted", "o", "k", "r", "d", "rock'n'roll", "caf", "s", "dogs"));
  EXPECT_THAT(BodyTokens("Subject: all header\n"), ElementsAre());
}

TEST(NewsgroupTerms, AreAHundredDifferentWords) {
  const std::vector<std::string> terms = NewsgroupTerms();
  EXPECT_EQ(terms.size(), 100);
  EXPECT_EQ(std::set(terms.begin(), terms.end()).size(), 100);
}

// The first four terms are writes, edu, article and com.
std::string SmallArchive() {
  return TarGz({{"20news-bydate-test/alt.a/1", "h\n\ncom group"},
                {"20news-bydate-train/sci.b/1", "From: writes\n\nwriter's articles"},
                {"./top/20news-bydate-train/alt.a/10", "h\n\nArticle, article"},
                {"20news-bydate-train/alt.a/9", "h\n\nx@y.edu writes:"},
                {"20news-bydate-train/alt.a/.hidden", "h\n\ncom"},
                {"README", "h\n\ncom"}});
}

TEST(MatrixFromArchive, SortsThePostsAndKeepsEmptyOnes) {
  const BitMatrix matrix = MatrixFromArchive(SmallArchive(), "small");
  ASSERT_THAT(matrix.FirstColumns(32).States(), ElementsAre(0b0011, 0b0100, 0, 0b1000));
  EXPECT_TRUE(matrix.Get(3, 99));
}

TEST(MatrixFromArchive, NamesADamagedArchive) {
  const std::string whole = SmallArchive();
  for (const std::string& bytes : {whole.substr(0, whole.size() / 2), std::string("<html>")}) {
    EXPECT_THAT(ErrorOf([&] { MatrixFromArchive(bytes, "a.tar.gz"); }),
                HasSubstr("a.tar.gz is damaged"));
  }
}

TEST(MatrixFromArchive, YieldsExactlyThePublishedMatrix) {
  const std::filesystem::path archive = PublicData("20news/20news-bydate.tar.gz");
  const std::filesystem::path csv = PublicData("20news/20news_bydate_top100.csv");
  if (archive.empty() || csv.empty()) GTEST_SKIP() << "BOLTZLAB_DATA lacks the corpus";
  std::vector<std::string> header;
  const BitMatrix matrix = MatrixFromArchive(ReadFile(archive), "corpus");
  EXPECT_TRUE(matrix == ReadZeroOneCsv(csv, &header));
  EXPECT_EQ(header, NewsgroupTerms());
  ASSERT_EQ(matrix.rows(), kNewsgroupPosts);
  size_t empty = 0;
  for (size_t r = 0; r < matrix.rows(); ++r) empty += matrix.RowSum(r) == 0;
  EXPECT_EQ(empty, 249);
}

}  // namespace
}  // namespace boltzlab
