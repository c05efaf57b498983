// A machine as lists of neighbours, for work on one row at a time in double precision. With some
// units held fixed, the others are a machine of their own, whose biases are their fields.
#ifndef BOLTZLAB_CORE_INFER_NETWORK_H_
#define BOLTZLAB_CORE_INFER_NETWORK_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/kernels/couplings.h"
#include "core/model/machine.h"

namespace boltzlab {

// Unit numbers, rising.
using Units = std::vector<uint32_t>;

class Network {
 public:
  struct Link {
    uint32_t unit = 0;
    double weight = 0;
  };

  explicit Network(const BoltzmannMachine& machine);

  size_t visible() const { return visible_; }
  const std::vector<double>& biases() const { return biases_; }
  const std::vector<Link>& links(size_t unit) const { return links_[unit]; }
  // Zero if there is no such edge.
  double Weight(size_t a, size_t b) const;

  // Each unit's bias plus its weights to the ones of `row`.
  std::vector<double> Fields(std::span<const uint64_t> row) const;
  // The exponent of the state whose ones are those of `row`, given its Fields.
  double Exponent(std::span<const uint64_t> row, std::span<const double> fields) const;
  // Adds the unit's weights, times `change`, to its neighbours' fields.
  void Spread(size_t unit, double change, std::vector<double>& fields) const;

  Units AllUnits() const;
  // The row's missing cells, and the hidden units.
  Units Unknown(const Observations& data, size_t row) const;
  // `units` in groups that have no edge between them, and so are independent given the rest.
  std::vector<Units> Components(const Units& units) const;
  // `units` alone, with fields[unit] as the biases. If none is visible, they all become so.
  BoltzmannMachine MachineOn(const Units& units, std::span<const double> fields) const;

 private:
  size_t visible_;
  std::vector<double> biases_;
  std::vector<std::vector<Link>> links_;
};

// The machine's weights as the Gibbs and energy kernels read them.
Couplings CouplingsOf(const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_NETWORK_H_
