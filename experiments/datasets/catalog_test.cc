#include "experiments/datasets/catalog.h"

#include "core/base/file.h"
#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/base/text.h"
#include "experiments/datasets/archive.h"
#include "experiments/datasets/testing.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// As many posts as the corpus, each with the first term alone.
const std::string& WholeArchive() {
  static const std::string archive = [] {
    std::vector<std::pair<std::string, std::string>> posts;
    for (size_t i = 0; i < kNewsgroupPosts; ++i)
      posts.emplace_back("x-train/g/" + std::to_string(i), "\n\nwrites");
    return TarGz(posts);
  }();
  return archive;
}

// Offline, until Serve gives it a server of its own.
class CatalogTest : public testing::Test {
 protected:
  void Serve(const std::string& response, const std::string& sha256) {
    options.archive = {.urls = {server.emplace(response).url()}, .sha256 = sha256, .pause = {}};
    options.offline = false;
  }

  DataRecord Corpus() {
    Plan plan(0, "");
    const Dataset corpus = DataCatalog(options, plan).Corpus();
    matrix = Decode<BitMatrix>(plan.graph().nodes.at(corpus.matrix.node).constant);
    return {corpus.label, corpus.digest, corpus.rows, corpus.columns};
  }

  ScratchFolder folder;
  std::optional<LoopbackServer> server;
  std::vector<std::string> notices;
  BitMatrix matrix;
  DataOptions options{.folders = {folder.path()},
                      .cache = folder / "cache",
                      .offline = true,
                      .archive = {},
                      .notice = [this](const std::string& text) { notices.push_back(text); }};
};

TEST_F(CatalogTest, ThePublishedCorpusHasThePinnedDigest) {
  const std::filesystem::path csv = PublicData("20news/20news_bydate_top100.csv");
  if (csv.empty()) GTEST_SKIP() << "BOLTZLAB_DATA lacks the corpus";
  options.folders.push_back(csv.parent_path().parent_path());
  EXPECT_EQ(Corpus().label, "20news");
  EXPECT_THAT(notices, ElementsAre());  // Another digest would give one.
  EXPECT_NEAR(MomentsOf(matrix.ColumnMeans()).mean, 0.1234, 5e-5);
}

TEST_F(CatalogTest, AVerifiedDownloadIsKeptForTheNextRun) {
  Serve(HttpResponse("200 OK", WholeArchive()), Sha256(WholeArchive()));
  const DataRecord downloaded = Corpus();
  EXPECT_EQ(downloaded.label, "20news");
  EXPECT_EQ(matrix.ColumnMeans()[0], 1);
  EXPECT_THAT(notices, Contains(HasSubstr("differs from the corpus of the reference results")));
  EXPECT_EQ(Corpus(), downloaded);
  EXPECT_EQ(server ? server->requests() : 0, 1);
}

TEST_F(CatalogTest, WithoutACacheFolderADownloadIsUsedWithoutComplaint) {
  Serve(HttpResponse("200 OK", WholeArchive()), Sha256(WholeArchive()));
  options.cache.clear();
  EXPECT_EQ(Corpus().label, "20news");
  EXPECT_THAT(notices, testing::Not(Contains(HasSubstr("not kept"))));
}

TEST_F(CatalogTest, ABadDownloadIsExplainedAndNeverKept) {
  const std::string whole = HttpResponse("200 OK", "the archive");
  options.require = true;
  for (const auto& [response, cause] :
       {std::pair(HttpResponse("200 OK", "another"), "has SHA-256"),
        {HttpResponse("404 Not Found", ""), "404"},
        {whole.substr(0, whole.size() - 3), "the download failed"}}) {
    Serve(response, Sha256("the archive"));
    EXPECT_THAT(ErrorOf([&] { Corpus(); }), AllOf(HasSubstr("--require-data"), HasSubstr(cause)));
  }
  options.require = false;
  EXPECT_EQ(Corpus().label, kSynthetic);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(CatalogTest, OfflineItAsksNoServerAndLabelsItsStandIn) {
  Serve(HttpResponse("200 OK", ""), "");
  options.offline = true;
  const DataRecord record = Corpus();
  EXPECT_EQ(record, (DataRecord{"synthetic", MatrixDigest(matrix), 18'846, 100}));
  EXPECT_NEAR(MomentsOf(matrix.ColumnMeans()).mean, 0.12, 0.02);
  EXPECT_THAT(notices,
              ElementsAre(AllOf(HasSubstr(folder.path().string()), HasSubstr("synthetic"))));
  options.require = true;
  EXPECT_THROW(Corpus(), InputError);
  EXPECT_EQ(server ? server->requests() : -1, 0);
}

TEST_F(CatalogTest, ABadLocalCorpusIsAnErrorAndNeverReplacedByTheStandIn) {
  const auto error = [&](const char* name, const std::string& content) {
    WriteFile(folder / name, content);
    return ErrorOf([&] { Corpus(); });
  };
  EXPECT_THAT(error("20news-bydate.tar.gz", "text"), HasSubstr("tar.gz is damaged"));
  EXPECT_THAT(error("20news-bydate.tar.gz", ""), HasSubstr("tar.gz"));
  EXPECT_THAT(error("20news-bydate.tar.gz", TarGz({{"x-test/g/1", ""}})), HasSubstr("has 1 posts"));
  EXPECT_THAT(error("20news_bydate_top100.csv", "a,b\n0,1\n"), HasSubstr("the header"));
  EXPECT_THAT(error("20news_bydate_top100.csv", Join(NewsgroupTerms(), ",")), HasSubstr("no rows"));
  EXPECT_THAT(error("20news_bydate_top100.csv", ""), HasSubstr("no rows"));
}

TEST_F(CatalogTest, ARecordGivesTheSameKeysAsTheDataItself) {
  MakeFolder(folder / "sets");
  WriteFile(folder / "sets/small.data", "0,1\n1,1\n");
  Plan plan(0, "");
  DataCatalog catalog(options, plan);
  EXPECT_FALSE(catalog.Find("absent", "sets", "absent.data").has_value());
  for (int repeat = 0; repeat < 2; ++repeat)
    ASSERT_TRUE(catalog.Find("small", "sets", "small.data").has_value());
  EXPECT_EQ(catalog.records().at("small.data"), (DataRecord{"small", Sha256("01\n11\n"), 2, 2}));
  Plan later(0, "");
  DataCatalog from_record(catalog.records(), later);
  ASSERT_TRUE(from_record.Find("small", "sets", "small.data").has_value());
  EXPECT_EQ(later.graph().nodes.at(0).key, plan.graph().nodes.at(0).key);
  EXPECT_THROW(from_record.Corpus(), InputError);
}

TEST(ReadZeroOneCsv, TakesWindowsFilesAndNamesTheFirstBadCell) {
  const ScratchFolder folder;
  WriteFile(folder / "a.csv", "\xef\xbb\xbfx,y\r\n1,0\r\n1,1\r\n");
  std::vector<std::string> header;
  EXPECT_THAT(ReadZeroOneCsv(folder / "a.csv", &header).States(), ElementsAre(1, 3));
  EXPECT_THAT(header, ElementsAre("x", "y"));
  for (const std::string row : {"1,2", "1,", "1,NA", "1,0,1", "1,01"}) {
    WriteFile(folder / "a.csv", "0,0\n" + row + "\n");
    EXPECT_THAT(ErrorOf([&] { ReadZeroOneCsv(folder / "a.csv", nullptr); }),
                HasSubstr("a.csv, line 2, column 2"))
        << row;
  }
}

TEST(DataOptionsFromEnvironment, PutsTheFlagFirstAndRefusesAMissingFolder) {
  const ScratchFolder folder;
  EXPECT_EQ(DataOptionsFromEnvironment(folder.path()).folders.at(0), folder.path());
  EXPECT_THAT(ErrorOf([&] { DataOptionsFromEnvironment(folder / "absent"); }),
              HasSubstr("--data names"));
}

}  // namespace
}  // namespace boltzlab
