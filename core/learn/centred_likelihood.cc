#include "core/learn/centred_likelihood.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/hidden_sums.h"
#include "core/kernels/transform.h"
#include "core/learn/quasi_newton.h"

namespace boltzlab {
namespace {

// With s = 2 x - 1, the term w s_a s_b is w (4 x_a x_b - 2 x_a - 2 x_b) and a constant.
void Uncentre(std::span<const double> centred, BoltzmannMachine& machine) {
  const std::span<double> biases = machine.biases();
  for (size_t i = 0; i < biases.size(); ++i) biases[i] = 2 * centred[i];
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const double weight = centred[biases.size() + e];
    machine.weights()[e] = 4 * weight;
    biases[machine.edges()[e].a] -= 2 * weight;
    biases[machine.edges()[e].b] -= 2 * weight;
  }
}

std::vector<double> CentredParameters(const BoltzmannMachine& machine) {
  std::vector<double> centred;
  for (const double bias : machine.biases()) centred.push_back(bias / 2);
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const double weight = machine.weights()[e] / 4;
    centred.push_back(weight);
    centred[machine.edges()[e].a] += weight;
    centred[machine.edges()[e].b] += weight;
  }
  return centred;
}

// The penalty less the mean log-likelihood, as a function of the centred parameters.
class CentredLoss {
 public:
  static constexpr double kFarOut = 1e6;

  CentredLoss(const Kernels& kernels, const StateTable& data, double penalty,
              const BoltzmannMachine& machine)
      : kernels_(kernels), data_(data), penalty_(penalty), machine_(machine) {
    Require(!machine.HasHiddenEdges() && VariablesOf(data) == n_,
            "CentredLoss: hidden edges, or a table of {} variables and not {}", VariablesOf(data),
            n_);
    for (size_t i = 0; i < machine.units(); ++i) {
      places_.push_back(i < n_ ? Place{size_t{1} << i} : Place{0, FactorOf(i, n_)});
    }
    for (const auto [a, b] : machine.edges()) {
      places_.push_back(b < n_ ? Place{(size_t{1} << a) | (size_t{1} << b)}
                               : Place{size_t{1} << a, FactorOf(b, a)});
    }
  }

  double operator()(std::span<const double> centred, std::span<double> gradient) {
    Uncentre(centred, machine_);
    double loss = WeighStates();
    // So far out that the weights overflow: the line search need only learn to turn back.
    if (!std::isfinite(loss)) {
      std::ranges::fill(gradient, 0);
      return kFarOut;
    }
    OffMoments(kernels_, factors_, table_, off_);
    Apply(kernels_, Transform::kSupersetSum, table_);
    for (size_t p = 0; p < places_.size(); ++p) {
      const auto [set, factor] = places_[p];
      gradient[p] = table_[set] - (factor == kVisible ? 0 : off_[factor]);
    }
    for (size_t e = 0; e < machine_.edges().size(); ++e) {
      const auto [a, b] = machine_.edges()[e];
      double& slope = gradient[machine_.units() + e];
      slope = 4 * slope - 2 * (gradient[a] + gradient[b]);
    }
    for (size_t i = 0; i < machine_.units(); ++i) gradient[i] *= 2;
    for (size_t p = 0; p < centred.size(); ++p) {
      gradient[p] += 2 * penalty_ * centred[p];
      loss += penalty_ * centred[p] * centred[p];
    }
    return loss;
  }

 private:
  static constexpr size_t kVisible = SIZE_MAX;

  // What a parameter multiplies: a set of visible units, and perhaps a hidden one.
  struct Place {
    size_t set = 0;
    size_t factor = kVisible;
  };

  size_t FactorOf(size_t unit, size_t variable) const { return (unit - n_) * (n_ + 1) + variable; }

  // Leaves the model less the data in `table_`, and returns minus the mean log-likelihood.
  double WeighStates() {
    std::ranges::fill(table_, 0);
    for (size_t p = 0; p < places_.size(); ++p) {
      const auto [set, factor] = places_[p];
      const double value = machine_.parameters()[p];
      if (factor == kVisible) {
        table_[set] = value;
      } else {
        factors_[factor] = std::exp(value);
      }
    }
    Apply(kernels_, Transform::kSubsetSum, table_);
    Softmax(kernels_, table_);
    SumOutUnits(kernels_, factors_, table_);
    const double total = std::accumulate(table_.begin(), table_.end(), 0.0);
    const double loss = std::log(total) - SumOfLogs(kernels_, data_, table_);
    const double scale = 1 / total;
    for (size_t x = 0; x < table_.size(); ++x) table_[x] = table_[x] * scale - data_[x];
    return loss;
  }

  const Kernels& kernels_;
  const StateTable& data_;
  double penalty_;
  BoltzmannMachine machine_;
  size_t n_ = machine_.visible();
  std::vector<Place> places_;
  StateTable table_ = StateTable(data_.size());
  std::vector<double> factors_ = std::vector<double>(machine_.hidden() * (n_ + 1), 1);
  std::vector<double> off_ = factors_;
};

}  // namespace

BoltzmannMachine Uncentred(BoltzmannMachine centred) {
  Uncentre(std::vector(centred.parameters().begin(), centred.parameters().end()), centred);
  return centred;
}

void FitCentred(const Kernels& kernels, const StateTable& data, const CentredOptions& options,
                BoltzmannMachine& machine) {
  std::vector<double> centred = CentredParameters(machine);
  Minimize(CentredLoss(kernels, data, options.penalty, machine),
           {.max_iterations = options.steps, .memory = 10}, centred);
  Uncentre(centred, machine);
}

double CentredMomentError(const Kernels& kernels, const StateTable& data, double penalty,
                          const BoltzmannMachine& machine) {
  std::vector<double> gradient(machine.parameters().size());
  CentredLoss loss(kernels, data, penalty, machine);
  if (loss(CentredParameters(machine), gradient) >= CentredLoss::kFarOut) return HUGE_VAL;
  return std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0) /
                   static_cast<double>(gradient.size()));
}

}  // namespace boltzlab
