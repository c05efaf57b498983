#include "core/workflow/cautions.h"

#include "core/base/testing.h"
#include "core/infer/testing.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

// Those of the rows that have from `least` to `most` ones.
DataTable WithSums(const BitMatrix& rows, size_t least, size_t most) {
  std::vector<size_t> kept;
  for (size_t r = 0; r < rows.rows(); ++r) {
    if (rows.RowSum(r) >= least && rows.RowSum(r) <= most) kept.push_back(r);
  }
  return {std::vector<Variable>(rows.columns()), {rows.Rows(kept)}};
}

TEST(SelectionOnSumsTest, IsNamedInPlaceOfAdviceToAddEdges) {
  for (const auto& [least, most] : {std::pair<size_t, size_t>(5, 9), {0, 3}, {1, 9}}) {
    const DataTable data = WithSums(ChainRows(1500, 9, 2, Rng(least)), least, most);
    const Diagnostics said = Fit(Kernels::Best(), data, {}).diagnostics;
    EXPECT_THAT(said, testing::Contains(Says("selected on their sum score"))) << least;
    EXPECT_THAT(said, testing::Not(testing::Contains(Says("select=full")))) << least;
  }
}

TEST(SelectionOnSumsTest, IsNotSeenInWholeTables) {
  Diagnostics said;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Rng rng(seed);
    std::vector<double> means(2 + seed % 20);
    for (double& mean : means) mean = Sigmoid(static_cast<double>(seed % 4) * rng.Normal() - 1);
    const size_t rows = size_t{50} << seed % 9;
    const Observations data{seed % 5 == 0 ? ChainRows(rows, means.size(), rng.Normal(), rng)
                                          : BitMatrix::Random(rows, means, rng)};
    WarnOfSelectionOnSums(data, PairTables(Kernels::Best(), data), said);
  }
  const Observations one_hot = WithSums(ChainRows(2000, 4, 0, Rng(0)), 1, 1).cells;
  WarnOfSelectionOnSums(one_hot, PairTables(Kernels::Best(), one_hot), said);
  EXPECT_THAT(said, testing::IsEmpty());
}

}  // namespace
}  // namespace boltzlab
