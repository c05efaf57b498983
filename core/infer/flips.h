// The known cells next to a part of a row's unknown units. A cell's probability given the rest of
// its row follows from what flipping it does to the part's sum: its gain.
#ifndef BOLTZLAB_CORE_INFER_FLIPS_H_
#define BOLTZLAB_CORE_INFER_FLIPS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/infer/method.h"
#include "core/infer/quantity.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

class Flips {
 public:
  struct Cell {
    uint32_t unit = 0;
    std::vector<Link> links;  // To places in the part.
    double strength = 0;      // The sum of the sizes of those weights.
    double sign = 1;          // -1 if the flip turns it off.
    double log_odds = 0;      // Of the flip, from the known cells alone.
  };

  // No product of a cell's factors overflows if its strength is at most this, in nats.
  static constexpr double kStrongest = 300;

  Flips() = default;
  // The neighbours of `part` that are `asked` about. It has factors() only if `dense`.
  Flips(const CompiledModel& model, const Units& part, std::span<const uint8_t> asked, bool dense);

  // Takes the ones of a row, and their fields.
  void Orient(std::span<const uint64_t> ones, std::span<const double> fields);

  const std::vector<Cell>& cells() const { return cells_; }
  // [place * cells + k]: what the flip of cell k multiplies that unit's odds by.
  std::span<const double> factors() const { return factors_; }
  // The part's `biases` after the flip of cell k, taken so many times.
  std::vector<double> Flipped(std::span<const double> biases, size_t k, double times = 1) const;

 private:
  std::vector<Cell> cells_;
  std::vector<double> factors_;
  std::vector<double> up_;    // Those for turning each cell on,
  std::vector<double> down_;  // and off.
};

// What one pass over a part finds.
struct Marginals {
  LogZEstimate log_z;
  std::vector<Quantity> means;  // Of its units.
  // ln of the gain of each flip. Nothing for one that needs a sum of its own.
  std::vector<std::optional<Quantity>> log_gains;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_FLIPS_H_
