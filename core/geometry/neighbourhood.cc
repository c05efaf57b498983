#include "core/geometry/neighbourhood.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace boltzlab {
namespace {

// tr(AB) of symmetric matrices.
double TraceOfProduct(const SquareMatrix& a, const SquareMatrix& b) {
  return std::inner_product(a.values().begin(), a.values().end(), b.values().begin(), 0.0);
}

// The share of d'Gd that lies along each principal axis. With z uniform on the sphere, surface area
// weights z by sqrt(Q), Q = sum lambda_i z_i^2. Gaussian z gives the same shares, and then
// sqrt(Q) ~ integral of (1 - exp(-tQ)) t^(-3/2) dt turns each into a one-dimensional integral,
// which the trapezoid rule in ln t gets to rounding error.
std::vector<double> AxisShares(const std::vector<double>& lambda) {
  constexpr double kStep = 0.25;
  constexpr int kHalfRange = 360;
  const double largest = std::ranges::max(lambda);
  std::vector<double> shares(lambda.size());
  for (int node = -kHalfRange; node <= kHalfRange; ++node) {
    const double t = std::exp(node * kStep) / largest;
    double log_all = 0;
    for (const double value : lambda) log_all -= std::log1p(2 * t * value) / 2;
    for (size_t i = 0; i < lambda.size(); ++i) {
      shares[i] -= std::expm1(log_all - std::log1p(2 * t * lambda[i])) / std::sqrt(t);
    }
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

SquareMatrix FisherUniformMoments(const SquareMatrix& fisher) {
  SquareMatrix moments = Inverse(fisher);
  for (double& value : moments.values()) value /= static_cast<double>(fisher.size());
  return moments;
}

SquareMatrix SurfaceUniformMoments(const SquareMatrix& fisher) {
  const Eigensystem axes = Decompose(fisher);
  const std::vector<double> shares = AxisShares(axes.values);
  SquareMatrix moments(fisher.size());
  for (size_t axis = 0; axis < shares.size(); ++axis) {
    const double variance = shares[axis] / axes.values[axis];
    for (size_t i = 0; i < shares.size(); ++i) {
      for (size_t j = 0; j < shares.size(); ++j) {
        moments(i, j) += variance * axes.vectors(axis, i) * axes.vectors(axis, j);
      }
    }
  }
  return moments;
}

double KeptByProjection(const SquareMatrix& inverse_fisher, const SquareMatrix& moments,
                        std::span<const size_t> kept) {
  return TraceOfProduct(Inverse(inverse_fisher.Block(kept)), moments.Block(kept));
}

double KeptByTruncation(const SquareMatrix& fisher, const SquareMatrix& moments,
                        std::span<const size_t> kept) {
  return TraceOfProduct(fisher.Block(kept), moments.Block(kept));
}

KeptShares KeptBySubmanifolds(const MixedSpectrum& spectrum) {
  std::vector<double> lambda = spectrum.eta;
  lambda.insert(lambda.end(), spectrum.theta.begin(), spectrum.theta.end());
  std::vector<double> shares = AxisShares(lambda);
  const auto first_axes = [&] {
    const std::span kept = std::span(shares).first(spectrum.eta.size());
    return std::accumulate(kept.begin(), kept.end(), 0.0);
  };
  const double tailored = first_axes();
  std::ranges::sort(shares, std::greater());
  return {tailored, first_axes()};
}

}  // namespace boltzlab
