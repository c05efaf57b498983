// The two ways in which a learner of complete rows comes to fit rows that lack cells.
#ifndef BOLTZLAB_CORE_LEARN_MISSING_CELLS_H_
#define BOLTZLAB_CORE_LEARN_MISSING_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "core/geometry/coordinates.h"
#include "core/learn/learner.h"

namespace boltzlab {

// A step on the way to a fit with missing cells need not be finished.
enum class Effort : uint8_t { kBrief, kFull };

// The share of each state in complete rows, by their weights.
StateTable DistributionOfRows(const Observations& data);

// Fits `machine` to a distribution over all of its visible states.
using TableFit = std::function<FitSummary(const StateTable& table, Effort effort)>;
// Expectation-maximisation over all states. With every cell known it is one call of `fit`.
FitSummary FitByEm(const Context& context, const LearningTask& task,
                   const BoltzmannMachine& machine, const TableFit& fit);
// The obstacle to a learner that visits every state of so many units.
std::string TooManyToEnumerate(size_t units);

// Fits `machine` to `rows`, which is one or more completions of the data. `weights` are the
// EffectiveWeights of those rows, and empty if the data has none.
using RowsFit = std::function<FitSummary(const BitMatrix& rows, std::span<const double> weights,
                                         Effort effort)>;
inline constexpr size_t kUsualImputations = 20;
// Alternates between drawing the missing cells and refitting, for so many rounds, and ends on the
// last quarter of those at once, with so many `draws` from each. Fewer rounds come before those if
// few cells are missing, and more if nearly all of an edge's are. With every cell known it is one
// call of `fit`.
FitSummary FitByImputation(const Context& context, const LearningTask& task,
                           const BoltzmannMachine& machine, const RowsFit& fit,
                           size_t rounds = kUsualImputations, size_t draws = 1);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_MISSING_CELLS_H_
