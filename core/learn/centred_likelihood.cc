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

// A deep machine is an RBM between its even layers, of which the variables are the first, and its
// odd ones.
class AsRbm {
 public:
  explicit AsRbm(const BoltzmannMachine& machine) : rbm(machine), places_(machine.units()) {
    std::iota(places_.begin(), places_.end(), 0);
    if (machine.layers().empty()) return;
    const std::vector<size_t> starts = machine.LayerStarts();
    uint32_t next = 0;
    size_t even = 0;
    for (const size_t parity : {0, 1}) {
      even = next;
      for (size_t l = parity; l + 1 < starts.size(); l += 2) {
        for (size_t unit = starts[l]; unit < starts[l + 1]; ++unit) places_[unit] = next++;
      }
    }
    std::vector<Edge> edges;
    for (const Edge edge : machine.edges()) edges.push_back(Moved(edge));
    rbm = {even, machine.units() - even, edges};
    for (size_t p = 0; p < machine.parameters().size(); ++p)
      rbm.parameters()[PlaceOf(machine, p)] = machine.parameters()[p];
  }

  void CopyTo(BoltzmannMachine& machine) const {
    for (size_t p = 0; p < machine.parameters().size(); ++p)
      machine.parameters()[p] = rbm.parameters()[PlaceOf(machine, p)];
  }

  BoltzmannMachine rbm;

 private:
  Edge Moved(Edge edge) const {
    const auto [a, b] = std::minmax(places_[edge.a], places_[edge.b]);
    return {a, b};
  }

  size_t PlaceOf(const BoltzmannMachine& machine, size_t parameter) const {
    if (parameter < rbm.units()) return places_[parameter];
    const Edge edge = Moved(machine.edges()[parameter - rbm.units()]);
    return rbm.units() + (std::ranges::lower_bound(rbm.edges(), edge) - rbm.edges().begin());
  }

  std::vector<uint32_t> places_;
};

// The penalty less the mean log-likelihood, as a function of the centred parameters. The data may
// lack the last of the machine's visible units, which are then summed out.
class CentredLoss {
 public:
  static constexpr double kFarOut = 1e6;

  CentredLoss(const Kernels& kernels, const StateTable& data, double penalty,
              const BoltzmannMachine& machine)
      : kernels_(kernels), data_(data), penalty_(penalty), machine_(machine) {
    Require(!machine.HasHiddenEdges() && VariablesOf(data) <= n_,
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
    if (data_.size() < table_.size()) return std::log(total) - SubtractSpreadData(total);
    const double loss = std::log(total) - SumOfLogs(kernels_, data_, table_);
    const double scale = 1 / total;
    for (size_t x = 0; x < table_.size(); ++x) table_[x] = table_[x] * scale - data_[x];
    return loss;
  }

  // The same for data that lacks units, whose states get it as the model would share it out.
  // Returns the mean of ln of the weight of its rows.
  double SubtractSpreadData(double total) {
    StateTable sums(data_.size());
    for (size_t first = 0; first < table_.size(); first += sums.size()) {
      for (size_t x = 0; x < sums.size(); ++x) sums[x] += table_[first + x];
    }
    const double mean = SumOfLogs(kernels_, data_, sums);
    for (size_t x = 0; x < sums.size(); ++x) sums[x] = 1 / total - data_[x] / sums[x];
    for (size_t first = 0; first < table_.size(); first += sums.size()) {
      for (size_t x = 0; x < sums.size(); ++x) table_[first + x] *= sums[x];
    }
    return mean;
  }

  const Kernels& kernels_;
  const StateTable& data_;
  double penalty_;
  BoltzmannMachine machine_;
  size_t n_ = machine_.visible();
  std::vector<Place> places_;
  StateTable table_ = MakeStateTable(n_);
  std::vector<double> factors_ = std::vector<double>(machine_.hidden() * (n_ + 1), 1);
  std::vector<double> off_ = factors_;
};

AsRbm FormFor(const StateTable& data, const BoltzmannMachine& machine) {
  Require(VariablesOf(data) == machine.visible(), "a table of {} variables for {} visible units",
          VariablesOf(data), machine.visible());
  return AsRbm(machine);
}

}  // namespace

BoltzmannMachine Uncentred(BoltzmannMachine centred) {
  Uncentre(std::vector(centred.parameters().begin(), centred.parameters().end()), centred);
  return centred;
}

void FitCentred(const Kernels& kernels, const StateTable& data, const CentredOptions& options,
                BoltzmannMachine& machine) {
  AsRbm form = FormFor(data, machine);
  std::vector<double> centred = CentredParameters(form.rbm);
  Minimize(CentredLoss(kernels, data, options.penalty, form.rbm),
           {.max_iterations = options.steps, .memory = 10}, centred);
  Uncentre(centred, form.rbm);
  form.CopyTo(machine);
}

double CentredMomentError(const Kernels& kernels, const StateTable& data, double penalty,
                          const BoltzmannMachine& machine) {
  std::vector<double> gradient(machine.parameters().size());
  const BoltzmannMachine rbm = FormFor(data, machine).rbm;
  CentredLoss loss(kernels, data, penalty, rbm);
  if (loss(CentredParameters(rbm), gradient) >= CentredLoss::kFarOut) return HUGE_VAL;
  return std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0) /
                   static_cast<double>(gradient.size()));
}

}  // namespace boltzlab
