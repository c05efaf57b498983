// A table over all states of a few unknown units, with others that have no edge among them summed
// out. Once it has been weighed for a row, the effect of flipping a known neighbour is a sum of
// products, with no exponential: so one table answers for every cell of the row.
#ifndef BOLTZLAB_CORE_INFER_EXACT_ENUMERATION_TABLE_H_
#define BOLTZLAB_CORE_INFER_EXACT_ENUMERATION_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/infer/network.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

class EnumerationTable {
 public:
  // `neighbours` are the known units that LogGain may be asked about.
  EnumerationTable(const Network& network, Units listed, Units summed, const Units& neighbours);

  // Takes a row's fields, by unit. The two below then answer for that row.
  void Weigh(const Kernels& kernels, std::span<const double> fields);
  // Sets the probability of each of its units, by unit.
  void Means(std::span<double> means);
  // What ln of the sum gains if neighbours[k] turns on, or else off.
  double LogGain(size_t k, bool turns_on);

 private:
  size_t states() const { return chances_.size(); }
  size_t width() const { return listed_.size() + summed_.size(); }
  double LogGainOfLarge(size_t k, double sign);

  Units listed_;
  Units summed_;
  std::vector<double> edges_;    // The exponent of each state, from the edges among the listed.
  std::vector<double> offsets_;  // [state * summed + j]: what the state adds to that unit's field.
  std::vector<double>
      weights_;                // [k * width + i]: from a neighbour to the listed, then the summed.
  std::vector<double> up_;     // exp of those,
  std::vector<double> down_;   // and of their opposites.
  std::vector<double> reach_;  // The sum of each neighbour's, in size.

  std::vector<double> summed_fields_;
  std::vector<double> logs_;  // ln of each state's weight,
  double log_sum_ = 0;
  std::vector<double> chances_;  // and its probability.
  std::vector<double> on_;       // As `offsets_`: that the unit is on, given the state,
  std::vector<double> off_;      // and that it is off. One less the other would lose a small one.
  std::vector<double> scratch_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_EXACT_ENUMERATION_TABLE_H_
