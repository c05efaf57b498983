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

  // The graph among a row's unknown cells. The known ones enter only the cells' odds.
  struct Cell {
    double odds = 0;  // Of being 1.
    uint32_t first_arc = 0;
    uint32_t end_arc = 0;
  };
  struct Arc {
    uint32_t far = 0;   // A cell.
    uint32_t back = 0;  // The same edge among that cell's arcs.
    float factor = 0;   // exp of the weight.
    float message = 0;  // The factor on the odds that comes from the far end.
  };
  struct Graph {
    std::vector<Cell> cells;  // By rising unit.
    std::vector<Arc> arcs;
  };

  // With the messages that each cell would send if its mean were that of its column. `places` is
  // room for a number for each unit.
  Graph FirstGraph(size_t row, std::span<const double> fields, std::span<uint32_t> places) const;

  const Observations& data_;
  CompiledModel model_;
  BitMatrix unknown_;                        // Rows x units.
  std::vector<double> means_;                // Of each unit's known cells.
  std::vector<std::vector<float>> factors_;  // exp of the weight of each unit's links.
  double tolerance_;           // A message that changes by a smaller share is not passed on.
  Padded<float> fields_;       // Columns x rows: the bias and the input from known cells.
  std::vector<Graph> graphs_;  // By row.
};

// For each row, the sum over its known cells of ln P(cell | the row's other known cells). It needs
// no ln Z. It is exact on complete rows, unless hidden units have edges among them.
std::vector<double> LogPseudoLikelihoods(const Context& context, const BoltzmannMachine& machine,
                                         const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_BELIEFS_H_
