#include "core/bounds/objective.h"

#include <algorithm>
#include <map>

#include "core/base/check.h"

namespace boltzlab {

SignedSample::SignedSample(const BitMatrix& data, std::span<const double> signs)
    : signed_mean_(data.columns()) {
  Require(data.rows() == signs.size() && !signs.empty(), "SignedSample: {} signs for {} rows",
          signs.size(), data.rows());
  Require(data.columns() >= 1 && data.columns() <= kMaxRademacherUnits,
          "SignedSample: {} columns, not 1 to {}", data.columns(), kMaxRademacherUnits);
  std::map<uint64_t, double> sums;
  for (size_t r = 0; r < signs.size(); ++r) sums[data.view().row(r)[0]] += signs[r];
  std::erase_if(sums, [](const auto& entry) { return entry.second == 0; });

  rows_ = {{data.columns(), sums.size()}, {1, sums.size()}};
  size_t r = 0;
  for (const auto& [row, sum] : sums) {
    const double weight = sum / static_cast<double>(signs.size());
    rows_.s[0][r] = weight;
    mean_sign_ += weight;
    ForEachOne({&row, 1}, [&](size_t u) {
      rows_.x[u][r] = 1;
      signed_mean_[u] += weight;
    });
    ++r;
  }
}

SignedSample SignedSample::Negated() const {
  SignedSample negated = *this;
  for (double& weight : negated.rows_.s.flat()) weight = -weight;
  for (double& mean : negated.signed_mean_) mean = -mean;
  negated.mean_sign_ = -mean_sign_;
  return negated;
}

SignedObjective::SignedObjective(const Kernels& kernels, FunctionClass function,
                                 const SignedSample& sample, size_t hidden)
    : kernels_(kernels), function_(function), sample_(sample) {
  if (function != FunctionClass::kLogLikelihood) return;
  constexpr size_t kMaxHidden = 16;
  Require(hidden <= kMaxHidden,
          "the log-likelihood class has {} hidden units, over the limit of {}", hidden, kMaxHidden);
  hidden_states_ = Padded<double>(hidden, size_t{1} << hidden);
  for (size_t j = 0; j < hidden; ++j) {
    for (size_t state = 0; state < hidden_states_.columns(); ++state) {
      hidden_states_[j][state] = static_cast<double>((state >> j) & 1);
    }
  }
}

double SignedObjective::operator()(const RbmVector& rbm, RbmVector& gradient, Precision precision) {
  std::ranges::fill(gradient.values, 0);
  if (function_ == FunctionClass::kMeanFieldCd) {
    return MeanFieldGradient(kernels_, sample_.rows(), rbm, scratch_, gradient, precision);
  }
  double value = 0;
  for (size_t u = 0; u < rbm.k; ++u) {
    gradient.b()[u] = sample_.signed_mean().at(u);
    value += rbm.b()[u] * gradient.b()[u];
  }
  if (function_ == FunctionClass::kLinear) {
    gradient.c()[0] = sample_.mean_sign();
    return value + rbm.c()[0] * sample_.mean_sign();
  }
  value += FreeEnergyGradient(kernels_, sample_.rows(), rbm, scratch_, gradient, precision);
  if (function_ == FunctionClass::kLogLikelihood) {
    value += LogPartitionGradient(kernels_, hidden_states_, -sample_.mean_sign(), rbm, scratch_,
                                  gradient);
  }
  return value;
}

}  // namespace boltzlab
