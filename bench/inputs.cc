#include "bench/inputs.h"

#include <cmath>
#include <optional>

#include "core/base/file.h"
#include "experiments/datasets/archive.h"
#include "experiments/datasets/catalog.h"

namespace boltzlab {
namespace {

std::optional<BitMatrix> FindCorpus() {
  DataOptions options = DataOptionsFromEnvironment("");
  options.folders.push_back(options.cache);
  for (const std::filesystem::path& root : options.folders) {
    for (const std::filesystem::path& folder : {root, root / "20news"}) {
      if (const auto file = folder / "20news_bydate_top100.csv"; exists(file)) {
        return ReadZeroOneCsv(file, nullptr);
      }
      if (const auto file = folder / "20news-bydate.tar.gz"; exists(file)) {
        return MatrixFromArchive(ReadFile(file), file.string());
      }
    }
  }
  return std::nullopt;
}

LabelledRows LoadCorpus() {
  const std::optional<BitMatrix> found = FindCorpus();
  if (!found) return {std::string(kSynthetic), ClusteredRows(kNewsgroupPosts, 100)};
  Rng rng(0);
  return {"20news", found->Rows(Permutation(found->rows(), rng))};
}

}  // namespace

const LabelledRows& BenchCorpus() {
  static const LabelledRows corpus = LoadCorpus();
  return corpus;
}

BitMatrix ClusteredRows(size_t rows, size_t columns) {
  Rng rng(1);
  const BitMatrix prototypes = BitMatrix::Random(20, columns, 0.2, rng);
  BitMatrix matrix(rows, columns);
  for (size_t r = 0; r < rows; ++r) {
    const size_t prototype = rng.Below(prototypes.rows());
    for (size_t c = 0; c < columns; ++c) {
      matrix.Set(r, c, rng.Uniform() < (prototypes.Get(prototype, c) ? 0.57 : 0.02));
    }
  }
  return matrix;
}

BitMatrix CoinFlips(size_t rows, size_t columns, Rng rng) {
  BitMatrix matrix(rows, RoundUp(columns, 64));
  const MutableBitRows view = matrix.mutable_view();
  std::generate_n(view.data, rows * view.words(), rng);
  return matrix.FirstColumns(columns);
}

BoltzmannMachine DenseMachine(size_t visible, size_t hidden) {
  BoltzmannMachine machine = hidden > 0 ? BoltzmannMachine::Layered(visible, hidden, {})
                                        : BoltzmannMachine(visible, 0, AllEdges(visible));
  Rng rng(2);
  for (double& parameter : machine.parameters()) parameter = rng.Normal() / std::sqrt(visible);
  return machine;
}

}  // namespace boltzlab
