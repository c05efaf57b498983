#include "core/infer/target.h"

#include "core/kernels/energy.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {

Target::Target(const BoltzmannMachine& model)
    : machine(model),
      network(model),
      couplings(CouplingsOf(model)),
      bias(model.biases().begin(), model.biases().end()) {}

void Target::Sweep(const Kernels& kernels, size_t sweeps, Rng rng, BitMatrix& chains) const {
  GibbsSweeps(kernels, couplings, bias, {sweeps}, rng, chains.mutable_view());
}

std::vector<double> Target::LogWeights(const Kernels& kernels, const BitMatrix& rows) const {
  std::vector<float> energies(rows.rows());
  FreeEnergies(kernels, couplings, bias, rows.view(), energies);
  std::vector<double> logs(rows.rows());
  for (size_t r = 0; r < logs.size(); ++r) logs[r] = -energies[r];
  return logs;
}

}  // namespace boltzlab
