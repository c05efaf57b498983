// What a model expects of the missing cells of each row, by belief propagation, and the regressions
// that follow from that. Nothing is drawn, and on a forest the beliefs are exact.
//
// The regression of a target uses the rows in which it is known. Its own cell is first taken out of
// the beliefs, so a guess at another cell can never be evidence for it. The log odds of the target,
// given the row's other known cells, are then made linear in its bias and weights about those of
// the model, with the distribution of the other variables held. A row that has all of the target's
// neighbours enters as it would in complete data, with the expected value of each missing cell. One
// that lacks some gets an offset, and inputs that are scaled down by what it can no longer tell.
#ifndef BOLTZLAB_CORE_SELECT_BELIEFS_H_
#define BOLTZLAB_CORE_SELECT_BELIEFS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/kernels/design_matrix.h"
#include "core/model/machine.h"

namespace boltzlab {

class Beliefs {
 public:
  // `data` must outlive this. Hidden units count as cells that no row has.
  Beliefs(const Context& context, const BoltzmannMachine& machine, const Observations& data);

  // How far the removal of a target's cell is passed on. Its neighbours are enough for a regression
  // on them alone, but for the loops of four edges or more.
  enum class Reach : uint8_t { kNeighbours, kRow };

  // Column i of the result stands for inputs[i]. The machine must have no hidden units.
  DesignMatrix Design(uint32_t target, std::span<const uint32_t> inputs,
                      Reach reach = Reach::kRow) const;

  // As LogPseudoLikelihoods.
  std::vector<double> PredictKnownCells(const Context& context) const;

 private:
  class Row;

  struct Link {
    uint32_t unit = 0;
    uint32_t back = 0;  // The place of the same edge among that unit's links.
    double weight = 0;
    double factor = 1;  // exp(weight).
  };

  struct Unit {
    double bias = 0;
    double odds = 1;  // exp(bias).
    double mean = 0;  // Of its known cells.
    size_t known = 0;
    size_t place = 0;  // Of its state, in a row that lacks every cell.
    std::vector<Link> links;
  };

  struct Cell {
    float mean = 0;      // Its value, if it is known.
    uint32_t place = 0;  // Of its state among those of the row, if it is not.
  };

  const Observations& data_;
  std::vector<Unit> units_;
  double tolerance_;         // A message that changes by a smaller share is not passed on.
  std::vector<Cell> cells_;  // Rows x units.
  // By row. The state of a missing cell is its odds of being 1, and then a message for each link.
  std::vector<std::vector<double>> states_;
};

// For each row, the sum over its known cells of ln P(cell | the row's other known cells). It needs
// no ln Z. It is exact on complete rows, unless hidden units have edges among them.
std::vector<double> LogPseudoLikelihoods(const Context& context, const BoltzmannMachine& machine,
                                         const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_BELIEFS_H_
