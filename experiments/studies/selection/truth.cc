#include "experiments/studies/selection/truth.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/statistics.h"
#include "core/infer/budget.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/queries/samples.h"
#include "core/kernels/energy.h"
#include "core/select/cross_validation.h"
#include "experiments/studies/selection/methods.h"

namespace boltzlab::selection {
namespace {

std::vector<Edge> RandomGraph(std::string_view family, uint32_t variables, Rng rng) {
  std::vector<Edge> edges;
  if (family == "tree") {
    for (uint32_t b = 1; b < variables; ++b)
      edges.push_back({static_cast<uint32_t>(rng.Below(b)), b});
  } else if (family == "grid") {
    const auto width = static_cast<uint32_t>(std::ceil(std::sqrt(variables)));
    for (uint32_t b = 1; b < variables; ++b) {
      if (b % width > 0) edges.push_back({b - 1, b});
      if (b >= width) edges.push_back({b - width, b});
    }
  } else {
    edges = RandomEdgeOrder(variables, rng);
    edges.resize(std::min<size_t>(edges.size(), 3 * variables / 2));
  }
  return edges;
}

std::vector<float> Energies(const Kernels& kernels, const BoltzmannMachine& machine,
                            const BitMatrix& rows) {
  const std::vector<float> bias(machine.biases().begin(), machine.biases().end());
  std::vector<float> energies(rows.rows());
  FreeEnergies(kernels, Couplings(machine.WeightMatrix(), machine.units()), bias, rows.view(),
               energies);
  return energies;
}

}  // namespace

BoltzmannMachine RandomSparseModel(std::string_view family, size_t variables, Rng rng) {
  BoltzmannMachine model(variables, 0, RandomGraph(family, variables, rng.Fork("graph")));
  for (double& bias : model.biases()) bias = rng.Uniform() - 0.5;
  for (size_t e = 0; e < model.edges().size(); ++e) {
    const double size = 1 + rng.Uniform();
    const double weight = rng.Below(2) == 0 ? size : -size;
    model.weights()[e] = weight;
    model.biases()[model.edges()[e].a] -= weight / 2;
    model.biases()[model.edges()[e].b] -= weight / 2;
  }
  return model;
}

BitMatrix DrawFromSparseModel(const Kernels& kernels, const BoltzmannMachine& model, size_t rows,
                              Rng rng) {
  constexpr size_t kSweeps = 60;
  const BitMatrix start = BitMatrix::Random(rows, model.visible(), 0.5, rng);
  return ShortChains(kernels, model, start, kSweeps, rng.Fork("chains"));
}

Truth TruthOf(const Kernels& kernels, const BoltzmannMachine& model, size_t probes, Rng rng) {
  const BitMatrix rows = DrawFromSparseModel(kernels, model, probes, rng.Fork("probes"));
  const Likelihood score = LikelihoodOf(kernels, model, rows, rng.Fork("score"));
  return {model, rows, score.log_z, score.error};
}

// With d = the truth's energy less the fit's, KL = ln(Z_fit / Z_truth) - E d, and that ratio of
// partition functions is E exp(d).
Divergence DivergenceFrom(const Kernels& kernels, const Truth& truth,
                          const BoltzmannMachine& fitted, Rng rng) {
  constexpr double kPasses = 32;  // Two transforms, for each of many fits.
  if (Affordable(StatesOf(fitted.visible()), kPasses)) {
    return {KlDivergence(Exponentials(LogProbabilities(kernels, truth.model)),
                         LogProbabilities(kernels, fitted)),
            0, "exact"};
  }
  std::vector<double> gaps(truth.probes.rows());
  std::ranges::transform(Energies(kernels, truth.model, truth.probes),
                         Energies(kernels, fitted, truth.probes), gaps.begin(),
                         std::minus<double>());
  const Moments gap = MomentsOf(gaps);
  // Beyond this, a few probes would carry most of the weight.
  constexpr double kWidestReweighted = 1.5;
  if (gap.sd > kWidestReweighted) {
    const Likelihood score = LikelihoodOf(kernels, fitted, truth.probes, rng);
    return {score.log_z - truth.log_z - gap.mean, std::hypot(score.error, truth.log_z_se, gap.se()),
            score.exact && truth.log_z_se == 0 ? "sampled" : "annealed"};
  }
  std::vector<double> weights;
  for (const double d : gaps) weights.push_back(std::exp(d - gap.mean));
  const double ratio = MomentsOf(weights).mean;
  std::vector<double> influences;  // Of each probe on the estimate.
  for (size_t r = 0; r < gaps.size(); ++r) influences.push_back(weights[r] / ratio - gaps[r]);
  return {std::log(ratio), MomentsOf(influences).se(), "reweighted"};
}

}  // namespace boltzlab::selection
