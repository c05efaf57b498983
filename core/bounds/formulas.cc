#include "core/bounds/formulas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"

namespace boltzlab {
namespace {

// Binomial(trials, p), without the tails that are below rounding error.
struct Binomial {
  Binomial(int64_t trials, double p) {
    const double mean = static_cast<double>(trials) * p;
    const double reach = 9 * std::sqrt(mean * (1 - p)) + 12;
    first = std::max<int64_t>(0, std::llround(mean - reach));
    const int64_t last = std::min<int64_t>(trials, std::llround(mean + reach));
    double total = 0;
    double weight = 1;
    for (int64_t i = first; i <= last; ++i) {
      mass.push_back(weight);
      total += weight;
      weight *= static_cast<double>(trials - i) / static_cast<double>(i + 1) * p / (1 - p);
    }
    for (double& value : mass) value /= total;
  }

  int64_t first = 0;
  std::vector<double> mass;
};

// The mean of the largest of k independent draws of |start + step * i|, i drawn from `mass`.
double MeanLargest(const std::vector<double>& mass, int64_t start, int64_t step, size_t k) {
  std::map<int64_t, double> by_size;
  for (size_t i = 0; i < mass.size(); ++i) {
    by_size[std::abs(start + step * static_cast<int64_t>(i))] += mass[i];
  }
  double mean = 0;
  double cdf = 0;
  for (const auto& [size, probability] : by_size) {
    const double below = std::pow(cdf, k);
    cdf += probability;
    mean += static_cast<double>(size) * (std::pow(cdf, k) - below);
  }
  return mean;
}

double LogCosh(double t) { return std::abs(t) + Softplus(-2 * std::abs(t)) - std::numbers::ln2; }

void RequireSizes(size_t k, size_t n) {
  Require(k > 0 && n > 0, "a bound needs variables and rows, not k = {} and n = {}", k, n);
}

void RequireRadii(const RbmFamily& family) {
  Require(family.B >= 0 && family.W >= 0 && family.C >= 0,
          "B = {}, W = {} and C = {} cannot be negative", family.B, family.W, family.C);
}

// For each hidden unit, the l1 norm of its weights to visible units, or else to hidden ones.
std::vector<double> HiddenNorms(const BoltzmannMachine& machine, bool to_visible) {
  std::vector<double> norms(machine.units());
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [low, high] = machine.edges()[e];
    if ((low < machine.visible()) != to_visible) continue;
    for (const size_t unit : {low, high}) norms[unit] += std::abs(machine.weights()[e]);
  }
  return {norms.end() - static_cast<ptrdiff_t>(machine.hidden()), norms.end()};
}

}  // namespace

RbmFamily FamilyOf(const BoltzmannMachine& machine) {
  Require(machine.hidden() > 0 && !machine.HasVisibleEdges(),
          "the bounds need hidden units, and no edges among the visible ones");
  RbmFamily family{.k = machine.visible(),
                   .m = machine.layers().empty() ? machine.hidden() : machine.layers()[0],
                   .W = std::ranges::max(HiddenNorms(machine, true))};
  for (const double b : machine.biases().first(family.k)) family.B += std::abs(b);
  for (const double c : machine.biases().subspan(family.k))
    family.C = std::max(family.C, std::abs(c));
  return family;
}

HiddenEdges HiddenEdgesOf(const BoltzmannMachine& machine) {
  HiddenEdges hidden{.units = machine.hidden(), .V = std::ranges::max(HiddenNorms(machine, false))};
  for (const auto [low, high] : machine.edges()) hidden.edges += low >= machine.visible() ? 1 : 0;
  return hidden;
}

std::string_view NameOf(FunctionClass function) {
  constexpr std::array kNames = {"linear", "fe", "ll", "cd"};
  return kNames[static_cast<size_t>(function)];
}

double MeanAbsoluteSign(size_t n) {
  // binom(n - 1, floor((n - 1) / 2)) / 2^(n - 1), as a product that cannot overflow.
  double mean = 1;
  for (size_t i = 2; i <= n; i += 2) mean *= static_cast<double>(i - 1) / static_cast<double>(i);
  return mean;
}

SampleQuantities DataFreeQuantities(size_t k, size_t n) {
  RequireSizes(k, n);
  const double e = 1 / std::sqrt(n);
  const double massart = std::sqrt(2 * std::log(2 * k)) * e;
  return {e, massart, (massart + e) / 2};
}

SampleQuantities BernoulliQuantities(size_t k, size_t n, double p) {
  RequireSizes(k, n);
  Require(p > 0 && p < 1, "BernoulliQuantities: p is {}, not between 0 and 1", p);
  // Given the number of plus signs, the k coordinates of sum s_i x_i are independent, and each is
  // the difference of two binomials.
  const auto rows = static_cast<int64_t>(n);
  const Binomial signs(rows, 0.5);
  SampleQuantities sample{.e = MeanAbsoluteSign(n)};
  for (size_t i = 0; i < signs.mass.size(); ++i) {
    const int64_t plus = signs.first + static_cast<int64_t>(i);
    const Binomial added(plus, p);
    const Binomial taken(rows - plus, p);
    const size_t top = taken.mass.size() - 1;
    std::vector<double> mass(added.mass.size() + top);
    for (size_t t = 0; t <= top; ++t) {
      for (size_t a = 0; a < added.mass.size(); ++a) {
        mass[a + top - t] += added.mass[a] * taken.mass[t];
      }
    }
    const int64_t lowest = added.first - taken.first - static_cast<int64_t>(top);
    const double weight = signs.mass[i] / static_cast<double>(n);
    sample.L += weight * MeanLargest(mass, lowest, 1, k);
    sample.M += weight * MeanLargest(mass, 2 * lowest - (2 * plus - rows), 2, k);
  }
  return sample;
}

double PrintedBound(FunctionClass function, const RbmFamily& family, size_t n, double vc) {
  RequireSizes(family.k, n);
  RequireRadii(family);
  const auto k = static_cast<double>(family.k);
  const auto m = static_cast<double>(family.m);
  const double rate = std::sqrt(2 * std::log(k) / static_cast<double>(n));
  if (function == FunctionClass::kLinear) return family.B * rate;
  if (function != FunctionClass::kMeanFieldCd) return m * (family.B + family.W) * rate;
  return family.W * (m * rate + k * std::sqrt(2 * vc * std::log(n + 1) / static_cast<double>(n)));
}

double ProvedBound(FunctionClass function, const RbmFamily& family,
                   const SampleQuantities& sample) {
  RequireRadii(family);
  const auto [k, hidden, B, W, C] = family;
  const auto [e, M, L] = sample;
  const auto m = static_cast<double>(hidden);
  const double A = B + m * W;
  switch (function) {
    case FunctionClass::kLinear:
      return B * L + C * e;
    case FunctionClass::kFreeEnergy:
      return B * L + m * Sigmoid(W + C) * (W * L + C * e);
    case FunctionClass::kLogLikelihood:
      return A * M / 2 + (3 * m * W / 8 + LogCosh(A / 2) / 2) * e;
    case FunctionClass::kMeanFieldCd:
      break;
  }
  return m * Sigmoid(W) * (W * L + W * e / 2 + m * W * W * e / 8 + m * W * W * W * L / 16);
}

double LeastComplexity(const RbmFamily& family, double largest_sum) {
  return (family.B + static_cast<double>(family.m) * family.W) * largest_sum / 2;
}

double DeepBound(const RbmFamily& family, const HiddenEdges& hidden, size_t n) {
  RequireRadii(family);
  const auto [e, M, L] = DataFreeQuantities(family.k, n);
  const auto m = static_cast<double>(family.m);
  const auto H = static_cast<double>(hidden.units);
  const double P = std::max<double>(1, hidden.edges);
  const double mW = m * family.W;
  const double HV = H * hidden.V;
  const double of_weights = mW / 4 * std::sqrt(3 * std::numbers::pi * m * std::log(2 * family.k));
  const double of_biases = (mW / 2 + HV) * std::sqrt(3 * H);
  const double of_edges = HV / 2 * std::sqrt(3 * std::numbers::pi * P * std::log(2 * P));
  return (family.B + mW / 2) * M / 2 + LogCosh((family.B + mW) / 2) * e / 2 +
         (of_weights + of_biases + of_edges) / std::sqrt(n);
}

}  // namespace boltzlab
