#include "core/select/completions.h"

#include <algorithm>

#include "core/infer/sampling.h"
#include "core/learn/learner.h"

namespace boltzlab {
namespace {

// 1, 3, 5 or 7: two more for each 2% of its cells that the emptiest column lacks.
size_t CopiesFor(const Observations& data) {
  size_t known = data.rows();
  for (const auto [zeros, ones] : CountColumns(data)) known = std::min(known, zeros + ones);
  return 1 + 2 * std::min<size_t>(3, 50 * (data.rows() - known) / data.rows());
}

}  // namespace

std::vector<BitMatrix> Completions(const Context& context, const Observations& data, Rng rng) {
  const FitOptions quick = WithQuickLearner({}, {data.columns(), 0, AllEdges(data.columns())});
  const BoltzmannMachine full =
      Learn(context, data, AllEdges(data.columns()), quick, rng.Fork("model")).machine;
  std::vector<BitMatrix> copies(CopiesFor(data));
  BitMatrix filled = data.values;
  Impute(context, full, data, rng.Fork("settle"), filled);
  for (size_t copy = 0; copy < copies.size(); ++copy) {
    Impute(context, full, data, rng.Fork(copy), filled);
    copies[copy] = filled;
  }
  return copies;
}

}  // namespace boltzlab
