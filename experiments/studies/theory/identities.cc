#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/geometry/fisher.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/iterative_projection.h"
#include "experiments/studies/theory/theory.h"

namespace boltzlab::theory {
namespace {

constexpr size_t kHidden = 2;

BoltzmannMachine GeneralMachine(size_t visible, double sd, Rng& rng) {
  BoltzmannMachine machine(visible, kHidden, AllEdges(visible + kHidden));
  for (double& parameter : machine.parameters()) parameter = sd * rng.Normal();
  return machine;
}

double LegendreError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable p = DrawInteriorDistribution(variables, rng);
  const StateTable theta = ThetaFromP(kernels, p);
  const StateTable eta = EtaFromP(kernels, p);
  const double psi = -std::log(p[0]);
  return std::abs(psi - Entropy(p) -
                  std::inner_product(theta.begin() + 1, theta.end(), eta.begin() + 1, 0.0));
}

// Holds `fisher` against the covariance of the scores, which are taken by central differences.
double FisherError(const SquareMatrix& fisher, const StateTable& p, const StateTable& coordinates,
                   const std::function<StateTable(const StateTable&)>& to_p) {
  const double step = 2e-4 * std::ranges::min(p);
  std::vector<StateTable> scores;
  for (const uint32_t set : Subsets(VariablesOf(p), 1, VariablesOf(p))) {
    const auto moved = [&](double by) {
      StateTable point = coordinates;
      point[set] += by;
      return Logarithms(to_p(point));
    };
    StateTable& score = scores.emplace_back(moved(step));
    std::ranges::transform(score, moved(-step), score.begin(),
                           [&](double up, double down) { return (up - down) / (2 * step); });
  }
  double worst = 0;
  for (size_t i = 0; i < scores.size(); ++i) {
    for (size_t j = 0; j < scores.size(); ++j) {
      double covariance = 0;
      for (size_t s = 0; s < p.size(); ++s) covariance += p[s] * scores[i][s] * scores[j][s];
      worst = std::max(
          worst, std::abs(covariance - fisher(i, j)) / std::sqrt(fisher(i, i) * fisher(j, j)));
    }
  }
  return worst;
}

double ThetaFisherError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable p = DrawInteriorDistribution(variables, rng);
  return FisherError(FisherOfTheta(kernels, p), p, ThetaFromP(kernels, p),
                     [&](const StateTable& theta) { return PFromTheta(kernels, theta); });
}

double EtaFisherError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable p = DrawInteriorDistribution(variables, rng);
  return FisherError(FisherOfEta(kernels, p), p, EtaFromP(kernels, p),
                     [&](const StateTable& eta) { return PFromEta(kernels, eta); });
}

double MixedFisherError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable p = DrawInteriorDistribution(variables, rng);
  return FisherError(FisherOfMixed(kernels, p, kOrder), p, MixedFromP(kernels, p, kOrder),
                     [&](const StateTable& mixed) { return PFromMixed(kernels, mixed, kOrder); });
}

double DiagonalExcess(const Kernels& kernels, size_t variables, Rng rng) {
  const SquareMatrix fisher =
      FisherOfMixed(kernels, DrawInteriorDistribution(variables, rng), kOrder);
  const size_t low = Subsets(variables, 1, kOrder).size();
  double worst = 0;
  for (size_t i = 0; i < fisher.size(); ++i) {
    worst = std::max(worst, i < low ? 1 - fisher(i, i) : fisher(i, i) - 1);
  }
  return worst;
}

// How far `fitted` is from having the low-order eta of `target` and no high-order theta.
double TailoringError(const Kernels& kernels, const StateTable& target, const StateTable& fitted) {
  StateTable gap = MixedFromP(kernels, fitted, kOrder);
  const StateTable eta = EtaFromP(kernels, target);
  for (const uint32_t set : Subsets(VariablesOf(target), 0, kOrder)) gap[set] -= eta[set];
  return std::abs(std::ranges::max(gap, {}, [](double value) { return std::abs(value); }));
}

double VisibleFitError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable target = DrawInteriorDistribution(variables, rng);
  BoltzmannMachine machine(variables, 0, AllEdges(variables));
  FitExact(kernels, target, {}, machine);
  return TailoringError(kernels, target, Exponentials(LogProbabilities(kernels, machine)));
}

double DataProjectionError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable target = DrawInteriorDistribution(variables, rng);
  const BoltzmannMachine machine = GeneralMachine(variables, 1, rng);
  const StateTable log_p = JointLogProbabilities(kernels, machine);
  const double least = KlDivergence(JointWith(kernels, machine, target), log_p);
  double worst = std::abs(least - KlDivergence(target, LogProbabilities(kernels, machine)));
  for (const double distance : {1.0, 0.1, 0.01}) {
    BoltzmannMachine rival = machine;
    for (double& parameter : rival.parameters()) parameter += distance * rng.Normal();
    worst = std::max(worst, least - KlDivergence(JointWith(kernels, rival, target), log_p));
  }
  return worst;
}

double ModelProjectionError(const Kernels& kernels, size_t variables, Rng rng) {
  const StateTable target = DrawInteriorDistribution(variables, rng);
  const StateTable q = JointWith(kernels, GeneralMachine(variables, 1, rng), target);
  // From an unrelated start, since the projection is said to be unique.
  BoltzmannMachine machine = GeneralMachine(variables, 0.5, rng);
  FitMoments(kernels, EtaFromP(kernels, q), {}, machine);
  return TailoringError(kernels, q, Exponentials(JointLogProbabilities(kernels, machine)));
}

double LargestRise(const Kernels& kernels, size_t variables, Rng rng) {
  const std::vector<double> chain = ProjectionChain(kernels, variables, 40, rng);
  double worst = 0;
  for (size_t i = 1; i < chain.size(); ++i) worst = std::max(worst, chain[i] - chain[i - 1]);
  return worst;
}

constexpr const char* kAgainstScores = "relative error against finite differences of ln p";
constexpr const char* kMixedError = "error in a mixed coordinate";

constexpr std::array<Identity, 9> kIdentities = {{
    {"P1", "eq. 7", "psi and phi are Legendre duals", "error in the identity", 1e-9, LegendreError},
    {"P2", "Proposition 2.1", "The Fisher matrix of theta is eq. 9", kAgainstScores, 1e-5,
     ThetaFisherError},
    {"P3", "Proposition 2.2", "The Fisher matrix of eta is eq. 10", kAgainstScores, 1e-5,
     EtaFisherError},
    {"P4", "Proposition 2.3", "The Fisher matrix of mixed coordinates is diag(A, B)",
     kAgainstScores, 1e-5, MixedFisherError},
    {"P5", "Lemma D.1", "The diagonal of A is at least 1, and that of B at most 1",
     "overstep of a limit", 1e-9, DiagonalExcess},
    {"P6", "Proposition 4.2", "Maximum likelihood gives a VBM the tailored coordinates",
     kMixedError, 1e-9, VisibleFitError},
    {"P7", "Proposition 4.3", "Iterative projection never raises the divergence",
     "rise along a run", 1e-9, LargestRise},
    {"P8", "Proposition 4.4", "The projection onto the data keeps the machine's own p(h | x)",
     "gain of a rival, or error in the least divergence", 1e-9, DataProjectionError},
    {"P9", "Proposition 4.5", "The projection onto the machines has the tailored coordinates",
     kMixedError, 1e-9, ModelProjectionError},
}};

}  // namespace

std::span<const Identity> Identities() { return kIdentities; }

std::vector<double> DrawInteriorDistribution(size_t variables, Rng& rng) {
  StateTable p = JeffreysDistribution(size_t{1} << variables, rng);
  for (double& value : p) value = 0.9 * value + 0.1 / static_cast<double>(p.size());
  return p;
}

std::vector<double> ProjectionChain(const Kernels& kernels, size_t visible, size_t iterations,
                                    Rng rng) {
  const StateTable target = DrawInteriorDistribution(visible, rng);
  BoltzmannMachine machine = GeneralMachine(visible, 1, rng);
  return FitByProjection(kernels, target, {.max_iterations = iterations, .tolerance = 0}, machine)
      .divergences;
}

}  // namespace boltzlab::theory
