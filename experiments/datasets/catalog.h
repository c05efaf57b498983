// The public data that studies use: where it is found, and how a run records it.
#ifndef BOLTZLAB_EXPERIMENTS_DATASETS_CATALOG_H_
#define BOLTZLAB_EXPERIMENTS_DATASETS_CATALOG_H_

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/bit_matrix.h"
#include "experiments/datasets/download.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/run_record.h"

namespace boltzlab {

// The label of the generated matrix that stands in when there is no corpus.
inline constexpr std::string_view kSynthetic = "synthetic";

// And that of a table that the user gives in its place.
inline constexpr std::string_view kOwnCorpus = "own";

inline constexpr std::string_view kHowToGetTheCorpus =
    "Run without --offline to download it, or give --data a folder that has 20news-bydate.tar.gz.";

struct DataOptions {
  std::vector<std::filesystem::path> folders;  // Searched in order, before `cache`.
  std::filesystem::path cache;                 // Where a download goes; empty to keep none.
  std::filesystem::path corpus;                // A user's table to use in place of 20 Newsgroups.
  bool offline = false;
  bool require = false;  // Whether having no corpus is an error.
  RemoteFile archive = {
      .urls = {"https://ndownloader.figshare.com/files/5975967",
               "http://qwone.com/~jason/20Newsgroups/20news-bydate.tar.gz"},
      .sha256 = "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610"};
  std::function<void(const std::string&)> notice = [](const std::string&) {};
};

// `folder` (if not empty), then $BOLTZLAB_DATA, and the user's cache folder. $BOLTZLAB_CORPUS_URL
// and $BOLTZLAB_CORPUS_SHA256 override the download.
DataOptions DataOptionsFromEnvironment(const std::string& folder);

struct Dataset : DataRecord {
  Task<BitMatrix> matrix;
};

// Loads each data set when a study first asks for it, and adds it to the plan as a constant.
class DataCatalog {
 public:
  DataCatalog(DataOptions options, Plan& plan) : options_(std::move(options)), plan_(plan) {}
  // Gives the keys of an earlier run without its data, which is all that merging shards needs.
  DataCatalog(std::map<std::string, DataRecord> earlier, Plan& plan)
      : plan_(plan), earlier_(std::move(earlier)) {}

  // The user's table, or 20 Newsgroups on 100 terms: found, downloaded, or else synthetic.
  Dataset Corpus();
  // A file of comma-separated 0s and 1s, with or without a header, that a data folder has directly
  // or in `subfolder`. Its label is `label`.
  std::optional<Dataset> Find(const std::string& label, const std::string& subfolder,
                              const std::string& file);
  // Sorted: those that Find could be asked for with this `subfolder`.
  std::vector<std::string> FileNames(const std::string& subfolder) const;

  std::map<std::string, DataRecord> records() const { return {loaded_.begin(), loaded_.end()}; }

 private:
  struct Loaded {
    std::string label;
    BitMatrix matrix;
  };

  std::optional<Dataset> Get(const std::string& name,
                             const std::function<std::optional<Loaded>()>& load);
  Loaded LoadCorpus() const;

  DataOptions options_;
  Plan& plan_;
  std::optional<std::map<std::string, DataRecord>> earlier_;
  std::map<std::string, Dataset> loaded_;
};

// Of the shape and the cells, so the same whichever file they came from.
std::string MatrixDigest(const BitMatrix& matrix);

// Strict: these are published files and not a user's. `header` receives the header, if there is
// one.
BitMatrix ReadZeroOneCsv(const std::filesystem::path& file, std::vector<std::string>* header);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_DATASETS_CATALOG_H_
