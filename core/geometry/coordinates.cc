#include "core/geometry/coordinates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/geometry/moment_matching.h"
#include "core/kernels/transform.h"

namespace boltzlab {

StateTable MakeStateTable(size_t variables) {
  if (variables > kMaxEnumeratedVariables) {
    throw InputError("enumerating the states of {} variables would need {}; the limit is {}",
                     variables, FormatBytes(std::ldexp(8.0, static_cast<int>(variables))),
                     kMaxEnumeratedVariables);
  }
  return StateTable(size_t{1} << variables);
}

size_t VariablesOf(std::span<const double> table) {
  Require(std::has_single_bit(table.size()), "a table of states cannot have {} entries",
          table.size());
  return std::countr_zero(table.size());
}

std::vector<uint32_t> Subsets(size_t variables, size_t smallest, size_t largest) {
  std::vector<uint32_t> sets;
  for (size_t size = smallest; size <= std::min(largest, variables); ++size) {
    for (uint32_t set = 0; set < uint32_t{1} << variables; ++set) {
      if (std::cmp_equal(std::popcount(set), size)) sets.push_back(set);
    }
  }
  return sets;
}

StateTable EmpiricalDistribution(std::span<const uint32_t> states, size_t variables) {
  Require(!states.empty(), "EmpiricalDistribution: there are no rows");
  StateTable p = MakeStateTable(variables);
  for (const uint32_t state : states) ++p.at(state);
  for (double& share : p) share /= static_cast<double>(states.size());
  return p;
}

StateTable EtaFromP(const Kernels& kernels, StateTable p) {
  Apply(kernels, Transform::kSupersetSum, p);
  return p;
}

StateTable PFromEta(const Kernels& kernels, StateTable eta) {
  Apply(kernels, Transform::kSupersetMoebius, eta);
  return eta;
}

StateTable ThetaFromP(const Kernels& kernels, StateTable p) {
  for (size_t state = 0; state < p.size(); ++state) {
    Require(p[state] > 0, "ThetaFromP: p[{}] is {}, and must be positive", state, p[state]);
    p[state] = std::log(p[state]);
  }
  Apply(kernels, Transform::kSubsetMoebius, p);
  return p;
}

StateTable PFromTheta(const Kernels& kernels, StateTable theta) {
  Apply(kernels, Transform::kSubsetSum, theta);
  Softmax(kernels, theta);
  return theta;
}

StateTable MixedFromP(const Kernels& kernels, const StateTable& p, size_t order) {
  StateTable mixed = ThetaFromP(kernels, p);
  const StateTable eta = EtaFromP(kernels, p);
  for (const uint32_t set : Subsets(VariablesOf(p), 0, order)) mixed[set] = eta[set];
  return mixed;
}

StateTable PFromMixed(const Kernels& kernels, const StateTable& mixed, size_t order) {
  const std::vector<uint32_t> free = Subsets(VariablesOf(mixed), 1, order);
  StateTable theta = mixed;
  for (const uint32_t set : free) theta[set] = 0;
  const FitSummary summary = MatchMoments(kernels, free, mixed, {}, theta);
  Require(summary.reason == StopReason::kConverged,
          "PFromMixed: found no positive distribution with these coordinates ({})",
          Describe(summary.reason));
  return PFromTheta(kernels, std::move(theta));
}

}  // namespace boltzlab
