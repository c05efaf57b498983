// Seeded machines whose ln Z and means are known by other means than annealing.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_CALIBRATION_FAMILIES_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_CALIBRATION_FAMILIES_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab::calibration {

struct KnownModel {
  BoltzmannMachine machine;
  double log_z = 0;
  std::vector<double> means;  // Of the units.
  BitMatrix rows;             // What it was fitted to, if it was.
};

// By an exact method. Throws InputError if there is none.
KnownModel Solved(const Kernels& kernels, BoltzmannMachine machine);

struct Family {
  std::string_view name;
  // With about so many visible units. Which value of each is called 1 is random.
  KnownModel (*make)(const Kernels& kernels, size_t variables, Rng rng);
};

std::span<const Family> Families();

// Fitted to a random choice of the columns of `rows`: an RBM with a small hidden layer, and a
// network of as many of the most confident edges as elimination allows.
KnownModel FittedRbm(const Kernels& kernels, const BitMatrix& rows, size_t variables, Rng rng);
KnownModel FittedNetwork(const Kernels& kernels, const BitMatrix& rows, size_t variables, Rng rng);

}  // namespace boltzlab::calibration

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_CALIBRATION_FAMILIES_H_
