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
#include "core/model/compiled_model.h"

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

  struct Cell {
    float mean = 0;      // Its value, if it is known.
    uint32_t place = 0;  // Of its state among those of the row, if it is not.
  };

  double Factor(uint32_t unit, size_t link) const { return factors_[places_[unit] + 1 + link]; }
  uint32_t Back(uint32_t unit, size_t link) const { return backs_[places_[unit] + 1 + link]; }

  const Observations& data_;
  CompiledModel model_;
  std::vector<double> means_;  // Of each unit's known cells.
  // The state of a unit is its odds of being 1, and then a message for each link. These say where
  // each state starts in a row that lacks every cell, and then where the last ends.
  std::vector<size_t> places_ = {0};
  // In that layout: exp of the bias and of each weight, and each link's number at its far end.
  std::vector<double> factors_;
  std::vector<uint32_t> backs_;
  double tolerance_;         // A message that changes by a smaller share is not passed on.
  std::vector<Cell> cells_;  // Rows x units.
  std::vector<std::vector<double>> states_;  // By row, of its missing cells.
};

// For each row, the sum over its known cells of ln P(cell | the row's other known cells). It needs
// no ln Z. It is exact on complete rows, unless hidden units have edges among them.
std::vector<double> LogPseudoLikelihoods(const Context& context, const BoltzmannMachine& machine,
                                         const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_BELIEFS_H_
