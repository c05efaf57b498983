#include "experiments/datasets/catalog.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/io/read.h"
#include "core/io/records.h"
#include "experiments/datasets/archive.h"
#include "experiments/datasets/download.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kArchive = "20news-bydate.tar.gz";
constexpr std::string_view kMatrix = "20news_bydate_top100.csv";
constexpr std::string_view kLabel = "20news";
constexpr std::string_view kCorpusDigest =
    "9217a374c7208cbccf050a3cc88513db6fa18864c665a619b05f33a438331c44";

std::string Environment(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

std::optional<fs::path> Locate(const fs::path& folder, const std::string& subfolder,
                               std::string_view file) {
  for (const fs::path& path : {folder / file, folder / subfolder / file}) {
    if (std::error_code ignored; !folder.empty() && fs::exists(path, ignored)) return path;
  }
  return std::nullopt;
}

BitMatrix ReadCorpusMatrix(const fs::path& file) {
  std::vector<std::string> header;
  BitMatrix matrix = ReadZeroOneCsv(file, &header);
  if (header != NewsgroupTerms()) {
    throw InputError("{}, line 1: the header is not the corpus's 100 terms", file.string());
  }
  return matrix;
}

BitMatrix Verified(BitMatrix matrix, const std::string& source, const DataOptions& options) {
  if (matrix.rows() != kNewsgroupPosts) {
    throw InputError("{} has {} posts, and the corpus has {}", source, matrix.rows(),
                     kNewsgroupPosts);
  }
  if (MatrixDigest(matrix) != kCorpusDigest) {
    options.notice(source +
                   " differs from the corpus of the reference results; using it all the same");
  }
  return matrix;
}

// Returns why not, if it gives no matrix.
std::string Fetch(const DataOptions& options, BitMatrix& matrix) {
  if (options.offline) return "downloads are off";
  options.notice("downloading 20 Newsgroups (14 MB) from " + Join(options.archive.urls, " or "));
  std::string archive;
  try {
    archive = Download(options.archive);
  } catch (const DownloadError& error) {
    return fmt::format("the download failed ({})", error.what());
  }
  matrix = Verified(MatrixFromArchive(archive, "the download"), "the download", options);
  if (options.cache.empty()) return "";
  try {
    MakeFolder(options.cache);
    WriteFile(options.cache / kArchive, archive);
  } catch (const InputError& error) {
    options.notice(fmt::format("the download was not kept: {}", error.what()));
  }
  return "";
}

BitMatrix ReadOwnCorpus(const DataOptions& options) {
  // The studies fit every edge, and hold rows out.
  constexpr size_t kMostColumns = 300;
  constexpr size_t kFewestRows = 20;
  const std::string name = options.corpus.string();
  // The remedies are options of the commands for a user's data, which a run does not have.
  const auto worded = [](Diagnostic diagnostic) {
    diagnostic.remedies.clear();
    return ToText(diagnostic);
  };
  DataTable table;
  try {
    table = ReadData(Input::FromFile(options.corpus), {.limits = {.variables = kMostColumns}});
  } catch (const DiagnosedError& error) {
    throw InputError("--corpus: {}", worded(error.diagnostic()));
  }
  for (const Diagnostic& diagnostic : table.diagnostics) options.notice(worded(diagnostic));
  BitMatrix rows = table.cells.CompleteRows().values;
  if (rows.rows() < table.cells.rows()) {
    options.notice(fmt::format("{}: left out {} rows that have missing cells", name,
                               table.cells.rows() - rows.rows()));
  }
  if (rows.rows() < kFewestRows || rows.columns() < 2) {
    throw InputError("{} has {} complete rows of {} columns; a corpus needs at least {} of 2", name,
                     rows.rows(), rows.columns(), kFewestRows);
  }
  return rows;
}

// Posts of varying length on one of 20 topics. It is the same in every run, whatever the seed.
BitMatrix SyntheticCorpus() {
  constexpr size_t kTopics = 20;
  BitMatrix matrix(kNewsgroupPosts, NewsgroupTerms().size());
  Rng rng(0);
  for (size_t post = 0; post < matrix.rows(); ++post) {
    const double length = 0.2 - 0.8 * std::log(1 - rng.Uniform());
    for (size_t term = 0; term < matrix.columns(); ++term) {
      const double rate = (0.07 + 0.6 / static_cast<double>(term + 1)) *
                          (term % kTopics == post * kTopics / matrix.rows() ? 5 : 1.25);
      matrix.Set(post, term, rng.Uniform() > std::exp(-rate * length));
    }
  }
  return matrix;
}

}  // namespace

DataOptions DataOptionsFromEnvironment(const std::string& folder) {
  DataOptions options;
  for (const auto& [source, path] :
       {std::pair("--data", folder), {"BOLTZLAB_DATA", Environment("BOLTZLAB_DATA")}}) {
    if (path.empty()) continue;
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      throw InputError("{} names {}, which is not a folder", source, path);
    }
    options.folders.emplace_back(path);
  }
  const std::string home = Environment("HOME");
  const fs::path caches = Environment("XDG_CACHE_HOME", home.empty() ? "" : home + "/.cache");
  if (!caches.empty()) options.cache = caches / "boltzlab";
  if (const std::string url = Environment("BOLTZLAB_CORPUS_URL"); !url.empty()) {
    options.archive.urls = {url};
  }
  options.archive.sha256 = Environment("BOLTZLAB_CORPUS_SHA256", options.archive.sha256);
  return options;
}

DataCatalog::Loaded DataCatalog::LoadCorpus() const {
  if (!options_.corpus.empty()) return {std::string(kOwnCorpus), ReadOwnCorpus(options_)};
  const std::string label(kLabel);
  std::vector<fs::path> folders = options_.folders;
  if (!options_.cache.empty()) folders.push_back(options_.cache);
  std::vector<std::string> searched;
  for (const fs::path& folder : folders) {
    // The matrix first: reading it takes a tenth of the time.
    if (const auto file = Locate(folder, label, kMatrix)) {
      return {label, Verified(ReadCorpusMatrix(*file), *file, options_)};
    }
    if (const auto file = Locate(folder, label, kArchive)) {
      return {label, Verified(MatrixFromArchive(ReadFile(*file), file->string()), *file, options_)};
    }
    searched.push_back(folder);
  }
  BitMatrix matrix;
  const std::string why_not = Fetch(options_, matrix);
  if (why_not.empty()) return {label, std::move(matrix)};
  const std::string missing =
      fmt::format("there is no {} or {} in {}, and {}", kArchive, kMatrix,
                  searched.empty() ? "any folder" : Join(searched, " or "), why_not);
  if (options_.require) throw InputError("--require-data: {}", missing);
  options_.notice(missing + "; using a synthetic stand-in");
  return {std::string(kSynthetic), SyntheticCorpus()};
}

std::optional<Dataset> DataCatalog::Get(const std::string& name,
                                        const std::function<std::optional<Loaded>()>& load) {
  if (loaded_.contains(name)) return loaded_[name];
  DataRecord record;
  BitMatrix matrix;
  if (earlier_) {
    if (!earlier_->contains(name)) return std::nullopt;
    record = earlier_->at(name);
  } else {
    std::optional<Loaded> found = load();
    if (!found) return std::nullopt;
    matrix = std::move(found->matrix);
    record = {found->label, MatrixDigest(matrix), matrix.rows(), matrix.columns()};
  }
  return loaded_[name] = {record, plan_.Constant("data/" + name, record.digest, matrix)};
}

Dataset DataCatalog::Corpus() {
  const std::optional<Dataset> corpus = Get("corpus", [&] { return LoadCorpus(); });
  if (!corpus) throw InputError("the run's record names no corpus");
  return *corpus;
}

std::optional<Dataset> DataCatalog::Find(const std::string& label, const std::string& subfolder,
                                         const std::string& file) {
  return Get(file, [&]() -> std::optional<Loaded> {
    for (const fs::path& folder : options_.folders) {
      if (const auto path = Locate(folder, subfolder, file)) {
        return Loaded{label, ReadZeroOneCsv(*path, nullptr)};
      }
    }
    return std::nullopt;
  });
}

std::vector<std::string> DataCatalog::FileNames(const std::string& subfolder) const {
  std::set<std::string> names;
  if (earlier_) {
    for (const auto& entry : *earlier_) names.insert(entry.first);
  }
  for (const fs::path& folder : options_.folders) {
    if (folder.empty()) continue;
    for (const fs::path& place : {folder, folder / subfolder}) {
      std::error_code ignored;
      for (const fs::path& file : fs::directory_iterator(place, ignored))
        names.insert(file.filename().string());
    }
  }
  return {names.begin(), names.end()};
}

std::string MatrixDigest(const BitMatrix& matrix) {
  std::string cells;
  for (size_t r = 0; r < matrix.rows(); ++r) {
    std::string line(matrix.columns(), '0');
    ForEachOne(matrix.view().row(r), [&](size_t c) { line[c] = '1'; });
    cells += line + '\n';
  }
  return Sha256(cells);
}

BitMatrix ReadZeroOneCsv(const fs::path& file, std::vector<std::string>* header) {
  Input input = Decoded(Input::FromFile(file));
  Lines lines(input, Limits().line_bytes);
  std::vector<std::string_view> cells;
  std::vector<bool> bits;
  size_t width = 0;
  for (Record record; lines.NextRecord(record);) {
    if (Trim(record.text).empty()) continue;
    SplitCells(record.text, Separator::kComma, cells);
    if (width == 0) {
      width = cells.size();
      if (!ParseNumber(cells[0])) {
        if (header != nullptr) header->assign(cells.begin(), cells.end());
        continue;
      }
    }
    for (size_t c = 0; c < width; ++c) {
      if (c >= cells.size() || (cells[c] != "0" && cells[c] != "1") ||
          (c + 1 == width && cells.size() > width)) {
        throw InputError("{}, line {}, column {}: expected {} cells of 0 or 1", file.string(),
                         record.line, c + 1, width);
      }
      bits.push_back(cells[c] == "1");
    }
  }
  if (bits.empty()) throw InputError("{} has no rows", file.string());
  BitMatrix matrix(bits.size() / width, width);
  for (size_t i = 0; i < bits.size(); ++i) matrix.Set(i / width, i % width, bits[i]);
  return matrix;
}

}  // namespace boltzlab
