#include "core/select/anderson.h"

#include <cstddef>
#include <utility>

#include "core/geometry/matrix.h"
#include "core/learn/vectors.h"

namespace boltzlab {

void Anderson::Advance(std::span<double> point, std::span<const double> image,
                       std::span<const double> units) {
  constexpr double kDamping = 0.6;
  constexpr double kRidge = 0.01;  // It bounds the leap where the residual hardly changes.
  Trial now{{point.begin(), point.end()}, {image.begin(), image.end()}};
  AddScaled(-1, point, now.residual);
  const auto scaled = [&](std::vector<double> v) {
    for (size_t i = 0; i < v.size(); ++i) v[i] /= units[i];
    return v;
  };

  // The shares of the earlier trials in the mixture whose residual is least.
  const std::vector<double> residual = scaled(now.residual);
  std::vector<std::vector<double>> changes;
  for (const Trial& trial : trials_)
    AddScaled(-1, residual, changes.emplace_back(scaled(trial.residual)));
  SquareMatrix products(changes.size());
  std::vector<double> shares;
  for (size_t i = 0; i < changes.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) products(i, j) = Dot(changes[i], changes[j]);
    products(i, i) += kRidge * Dot(residual, residual);
    shares.push_back(-Dot(changes[i], residual));
  }
  if (!shares.empty() && !SolvePositive(products, shares)) shares.clear();

  AddScaled(kDamping, now.residual, point);
  for (size_t i = 0; i < shares.size(); ++i) {
    AddScaled(shares[i], trials_[i].point, point);
    AddScaled(-shares[i], now.point, point);
    AddScaled(kDamping * shares[i], trials_[i].residual, point);
    AddScaled(-kDamping * shares[i], now.residual, point);
  }
  trials_.push_back(std::move(now));
}

}  // namespace boltzlab
