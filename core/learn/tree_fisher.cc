#include "core/learn/tree_fisher.h"

#include <algorithm>

namespace boltzlab {

TreeFisher::TreeFisher(const BoltzmannMachine& machine, std::span<const double> moments,
                       double floor, double l2)
    : edges_(machine.edges()), units_(machine.units()) {
  const auto cell = [&](double share) { return std::max(share, 0.0) + floor; };
  for (const double mean : moments.first(units_)) variances_.push_back(cell(mean) * cell(1 - mean));
  for (size_t k = units_; const auto [a, b] : edges_) {
    const double both = moments[k++];
    // The residual in each cell of the table is the variance over that cell's share.
    const double w00 = 1 / cell(1 - moments[a] - moments[b] + both);
    const double w10 = 1 / cell(moments[a] - both);
    const double w01 = 1 / cell(moments[b] - both);
    const double variance = 1 / (w00 + w10 + w01 + 1 / cell(both));
    slopes_.push_back({variance * (w00 + w10), variance * (w00 + w01)});
    variances_.push_back(variance + l2);
  }
}

void TreeFisher::Solve(std::span<double> v) const {
  ShiftWeights(-1, v);
  for (size_t k = 0; k < v.size(); ++k) v[k] /= variances_[k];
  ShiftBiases(-1, v);
}

std::vector<double> TreeFisher::Times(std::span<const double> v) const {
  std::vector<double> product(v.begin(), v.end());
  ShiftBiases(1, product);
  for (size_t k = 0; k < v.size(); ++k) product[k] *= variances_[k];
  ShiftWeights(1, product);
  return product;
}

void TreeFisher::ShiftWeights(double sign, std::span<double> v) const {
  for (size_t e = 0; e < edges_.size(); ++e) {
    v[units_ + e] += sign * (slopes_[e].a * v[edges_[e].a] + slopes_[e].b * v[edges_[e].b]);
  }
}

void TreeFisher::ShiftBiases(double sign, std::span<double> v) const {
  for (size_t e = 0; e < edges_.size(); ++e) {
    v[edges_[e].a] += sign * slopes_[e].a * v[units_ + e];
    v[edges_[e].b] += sign * slopes_[e].b * v[units_ + e];
  }
}

}  // namespace boltzlab
