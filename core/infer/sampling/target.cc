#include "core/infer/sampling/target.h"

#include "core/infer/sampling/exclusion.h"
#include "core/kernels/energy.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {

Target::Target(const BoltzmannMachine& model)
    : machine(model),
      network(model),
      groups(ExclusiveGroups(network)),
      couplings(CouplingsOf(model)),
      bias(model.biases().begin(), model.biases().end()) {}

void Target::Sweep(const Kernels& kernels, size_t sweeps, Rng rng, BitMatrix& chains) const {
  if (groups.empty()) {
    GibbsSweeps(kernels, couplings, bias, {sweeps}, rng, chains.mutable_view());
    return;
  }
  // At the end of any path, annealing sweeps the model itself.
  const BlockMixture all{network.AllUnits(), {1}, std::vector<float>(units()), {0}, groups};
  const std::vector<float> betas(sweeps + 1, 1);
  std::vector<double> work(chains.rows());
  AnnealChains(kernels, couplings, bias, {{&all, 1}, betas}, rng, chains.mutable_view(), work);
}

std::vector<double> Target::LogWeights(const Kernels& kernels, const BitMatrix& rows) const {
  std::vector<float> energies(rows.rows());
  FreeEnergies(kernels, couplings, bias, rows.view(), energies);
  std::vector<double> logs(rows.rows());
  for (size_t r = 0; r < logs.size(); ++r) logs[r] = -energies[r];
  return logs;
}

}  // namespace boltzlab
