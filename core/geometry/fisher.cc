#include "core/geometry/fisher.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

SquareMatrix ThetaBlock(const StateTable& eta, std::span<const uint32_t> sets) {
  SquareMatrix block(sets.size());
  for (size_t i = 0; i < sets.size(); ++i) {
    for (size_t j = 0; j < sets.size(); ++j) {
      block(i, j) = eta[sets[i] | sets[j]] - eta[sets[i]] * eta[sets[j]];
    }
  }
  return block;
}

SquareMatrix EtaBlock(const Kernels& kernels, StateTable p, std::span<const uint32_t> sets) {
  for (double& value : p) {
    Require(value > 0, "the Fisher matrix of eta needs positive probabilities, not {}", value);
    value = 1 / value;
  }
  Apply(kernels, Transform::kSubsetSum, p);
  SquareMatrix block(sets.size());
  for (size_t i = 0; i < sets.size(); ++i) {
    for (size_t j = 0; j < sets.size(); ++j) {
      block(i, j) = (std::popcount(sets[i] ^ sets[j]) % 2 == 0 ? 1 : -1) * p[sets[i] & sets[j]];
    }
  }
  return block;
}

std::vector<uint32_t> AllSets(const StateTable& table) {
  return Subsets(VariablesOf(table), 1, VariablesOf(table));
}

void Centre(StateTable& f, const StateTable& p) {
  const double mean = std::inner_product(f.begin(), f.end(), p.begin(), 0.0);
  for (double& value : f) value -= mean;
}

}  // namespace

SquareMatrix FisherOfTheta(const Kernels& kernels, const StateTable& p) {
  return ThetaBlock(EtaFromP(kernels, p), AllSets(p));
}

SquareMatrix FisherOfEta(const Kernels& kernels, const StateTable& p) {
  return EtaBlock(kernels, p, AllSets(p));
}

SquareMatrix FisherOfMixed(const Kernels& kernels, const StateTable& p, size_t order) {
  const size_t n = VariablesOf(p);
  SquareMatrix fisher(p.size() - 1);
  size_t corner = 0;
  for (const SquareMatrix& block : {Inverse(ThetaBlock(EtaFromP(kernels, p), Subsets(n, 1, order))),
                                    Inverse(EtaBlock(kernels, p, Subsets(n, order + 1, n)))}) {
    for (size_t i = 0; i < block.size(); ++i) {
      for (size_t j = 0; j < block.size(); ++j) fisher(corner + i, corner + j) = block(i, j);
    }
    corner += block.size();
  }
  return fisher;
}

MixedSpectrum SpectrumOfMixed(const Kernels& kernels, const StateTable& p, size_t order) {
  const size_t n = VariablesOf(p);
  const StateTable eta = EtaFromP(kernels, p);
  const std::vector<uint32_t> low = Subsets(n, 1, order);
  const std::vector<uint32_t> high = Subsets(n, order + 1, n);
  const SquareMatrix a = Inverse(ThetaBlock(eta, low));
  // B is formed as a Schur complement, since inverting a block of FisherOfEta would lose half of
  // the digits at n = 10. Each row of `cross` is a set's covariance with the low-order ones.
  std::vector<std::vector<double>> cross;
  for (const uint32_t set : high) {
    std::vector<double>& row = cross.emplace_back();
    for (const uint32_t other : low) row.push_back(eta[set | other] - eta[set] * eta[other]);
  }
  SquareMatrix b = ThetaBlock(eta, high);
  for (size_t i = 0; i < high.size(); ++i) {
    std::vector<double> solved(low.size());
    for (size_t u = 0; u < low.size(); ++u) {
      for (size_t v = 0; v < low.size(); ++v) solved[v] += cross[i][u] * a(u, v);
    }
    for (size_t j = 0; j <= i; ++j) {
      b(i, j) -= std::inner_product(solved.begin(), solved.end(), cross[j].begin(), 0.0);
      b(j, i) = b(i, j);
    }
  }
  return {Eigenvalues(a), Eigenvalues(b)};
}

double SplitDistance::KeptShare() const {
  return eta + theta > 0 ? std::sqrt(eta / (eta + theta)) : 1;
}

SplitDistance MixedDistance(const Kernels& kernels, const StateTable& a, const StateTable& b,
                            const StateTable& at, size_t order) {
  Require(a.size() == at.size() && b.size() == at.size(),
          "MixedDistance: tables of {}, {} and {} states", a.size(), b.size(), at.size());
  const std::vector<uint32_t> low = Subsets(VariablesOf(at), 1, order);
  const SquareMatrix covariance = ThetaBlock(EtaFromP(kernels, at), low);
  // Solves A^-1 x = v, where v is the low-order eta of `weights`. Returns x, and v'x.
  const auto solve = [&](StateTable weights) {
    Apply(kernels, Transform::kSupersetSum, weights);
    std::vector<double> x;
    for (const uint32_t set : low) x.push_back(weights[set]);
    Require(SolvePositive(covariance, x), "MixedDistance: the metric is singular");
    double form = 0;
    for (size_t i = 0; i < low.size(); ++i) form += weights[low[i]] * x[i];
    return std::pair(x, form);
  };

  SplitDistance distance;
  StateTable table(at.size());
  for (size_t s = 0; s < at.size(); ++s) table[s] = a[s] - b[s];
  distance.eta = solve(table).second;

  // B is a Schur complement of the covariance of the monomials. So d'Bd is the variance left in
  // ln(a / b) after regressing it on the low-order monomials.
  StateTable residual(at.size());
  for (size_t s = 0; s < at.size(); ++s) {
    Require(a[s] > 0 && b[s] > 0, "MixedDistance: state {} has no mass", s);
    residual[s] = std::log(a[s] / b[s]);
  }
  Centre(residual, at);
  for (size_t s = 0; s < at.size(); ++s) table[s] = at[s] * residual[s];
  const std::vector<double> coefficients = solve(table).first;
  table.assign(at.size(), 0);
  for (size_t i = 0; i < low.size(); ++i) table[low[i]] = coefficients[i];
  Apply(kernels, Transform::kSubsetSum, table);
  for (size_t s = 0; s < at.size(); ++s) residual[s] -= table[s];
  Centre(residual, at);
  for (size_t s = 0; s < at.size(); ++s) distance.theta += at[s] * Square(residual[s]);
  return distance;
}

}  // namespace boltzlab
