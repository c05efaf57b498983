#include "core/infer/likelihood.h"

#include <cmath>
#include <functional>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/budget.h"
#include "core/infer/exact.h"
#include "core/infer/network.h"

namespace boltzlab {
namespace {

constexpr double kPassesForRows = 128;  // ln Z is found once, and a row's sum for each row.
constexpr AnnealOptions kRowAnnealing{
    .samples = 1, .islands = 4, .chains = 64, .steps = 50, .sweeps = 1};

struct LogSum {
  double value = 0;
  double variance = 0;
  bool exact = true;
  bool converged = true;
};

// ln of the sum, over the states of `units`, of exp(their fields and the edges among them).
LogSum SumOut(const Kernels& kernels, const Network& network, const Units& units,
              std::span<const double> fields, double passes,
              const std::function<AnnealSummary(const BoltzmannMachine&, size_t)>& anneal) {
  LogSum sum;
  for (const Units& component : network.Components(units)) {
    if (component.size() == 1) {
      sum.value += Softplus(fields[component[0]]);
      continue;
    }
    const BoltzmannMachine part = network.MachineOn(component, fields);
    if (Affordable(StatesOf(EnumeratedUnits(part)), passes)) {
      sum.value += LogPartition(kernels, part);
      continue;
    }
    const AnnealSummary annealed = anneal(part, component[0]);
    sum = {sum.value + annealed.log_z, sum.variance + Square(annealed.log_z_se), false,
           sum.converged && annealed.converged};
  }
  return sum;
}

LogSum RowWeight(const Kernels& kernels, const Network& network, const Observations& data,
                 size_t row, Rng rng) {
  const std::span<const uint64_t> ones = data.values.view().row(row);
  const std::vector<double> fields = network.Fields(ones);
  LogSum sum = SumOut(kernels, network, network.Unknown(data, row), fields, kPassesForRows,
                      [&](const BoltzmannMachine& part, size_t unit) {
                        return Anneal(kernels, part, kRowAnnealing, rng.Fork(unit));
                      });
  // The fields count each edge between two ones twice.
  ForEachOne(ones, [&](size_t i) { sum.value += (network.biases()[i] + fields[i]) / 2; });
  return sum;
}

}  // namespace

Likelihood LogLikelihood(const Kernels& kernels, const BoltzmannMachine& machine,
                         const Observations& data, Rng rng) {
  Require(data.rows() > 0 && data.columns() == machine.visible(),
          "LogLikelihood: {} x {} data for {} visible units", data.rows(), data.columns(),
          machine.visible());
  const Network network(machine);
  const LogSum z = SumOut(kernels, network, network.AllUnits(), network.biases(), 1,
                          [&](const BoltzmannMachine& part, size_t unit) {
                            return AnnealPatiently(kernels, part, 1, rng.Fork("z").Fork(unit));
                          });
  std::vector<LogSum> rows(data.rows());
  kernels.ForEach(rows.size(), [&](size_t r) {
    rows[r] = RowWeight(kernels.Serial(), network, data, r, rng.Fork(r));
  });

  std::vector<double> values;
  double variance = z.variance;
  bool exact = z.exact;
  for (const LogSum& row : rows) {
    values.push_back(row.value - z.value);
    variance += row.variance / Square(static_cast<double>(rows.size()));
    exact = exact && row.exact;
  }
  const Moments moments = MomentsOf(values);
  return {moments.mean, std::sqrt(variance), moments.se(), z.value, exact, z.converged};
}

double LogPseudoLikelihood(const BoltzmannMachine& machine, const Observations& data,
                           const BitMatrix& filled) {
  Require(!machine.HasHiddenEdges(), "LogPseudoLikelihood: there are edges among hidden units");
  const Network network(machine);
  double total = 0;
  for (size_t r = 0; r < data.rows(); ++r) {
    const std::vector<double> fields = network.Fields(filled.view().row(r));
    for (size_t i = 0; i < data.columns(); ++i) {
      if (data.IsMissing(r, i)) continue;
      const double flip = filled.Get(r, i) ? -1 : 1;
      double gain = flip * fields[i];  // In ln p, from flipping the cell.
      for (auto link = network.links(i).rbegin();
           link != network.links(i).rend() && link->unit >= data.columns(); ++link) {
        gain += Softplus(fields[link->unit] + flip * link->weight) - Softplus(fields[link->unit]);
      }
      total -= Softplus(gain);
    }
  }
  return total;
}

}  // namespace boltzlab
