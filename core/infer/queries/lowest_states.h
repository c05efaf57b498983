// States of low energy, as chains.h defines it. Hidden units are spins like the others: a state is
// one of all units, the visible ones first, and so two states may differ in hidden units alone.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_LOWEST_STATES_H_
#define BOLTZLAB_CORE_INFER_QUERIES_LOWEST_STATES_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/method.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct LowestStates {
  BitMatrix states;  // Distinct, by rising energy.
  std::vector<double> energies;
  bool exact = true;  // By elimination. Otherwise they were annealed, and lower ones may exist.
  size_t runs = 0;    // The independent annealing runs,
  size_t hits = 0;    // and those that reached the lowest energy.
};

// The `count` lowest states, or all if there are fewer. Of the options it reads the method, the
// passes, the known rows, and the effort or the cap. Annealing makes ever longer runs, until
// several agree on the lowest energy or the cap is reached. Given a `target`, it goes on until it
// has a state that is no higher, or to the cap.
LowestStates FindLowestStates(const Context& context, const BoltzmannMachine& machine, size_t count,
                              const InferOptions& options, Rng rng, double target = -HUGE_VAL);

struct Basins {
  BitMatrix minima;  // States that no single flip lowers, by rising energy.
  std::vector<double> energies;
  std::vector<size_t> rows;    // How many rows descend to each,
  std::vector<double> shares;  // and their share of the rows' weight.
};

// Steepest descent from each row, which must be complete: the flip that lowers the energy most is
// made until none does. Hidden units start off, and first descend alone.
Basins FindBasins(const Context& context, const BoltzmannMachine& machine,
                  const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_LOWEST_STATES_H_
