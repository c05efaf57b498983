// A machine in the one form that inference reads: each unit's list of neighbours, which also gives
// the tables of the vector kernels. A copy shares all but the biases, so evidence, which changes
// only those, is cheap to put in. Any number of threads may use one.
#ifndef BOLTZLAB_CORE_MODEL_COMPILED_MODEL_H_
#define BOLTZLAB_CORE_MODEL_COMPILED_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/anneal.h"
#include "core/kernels/couplings.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

// Unit numbers, rising.
using Units = std::vector<uint32_t>;
using Link = Couplings::Link;

class CompiledModel {
 public:
  explicit CompiledModel(const BoltzmannMachine& machine);
  CompiledModel WithBiases(std::span<const double> biases) const;

  const VariableSchema& schema() const { return shared_->schema; }
  size_t units() const { return biases_.size(); }
  size_t visible() const { return schema().bits(); }
  size_t hidden() const { return units() - visible(); }
  bool HasHiddenEdges() const { return shared_->has_hidden_edges; }

  const std::vector<double>& biases() const { return biases_; }
  // What the kernels take.
  const std::vector<float>& float_biases() const { return float_biases_; }
  const Couplings& couplings() const { return shared_->couplings; }

  // The unit's weights that are not zero, by rising neighbour.
  std::span<const Link> links(size_t unit) const { return couplings().links(unit); }
  // Zero if there is no such edge.
  double Weight(size_t a, size_t b) const;
  // The sum of the sizes of the unit's weights.
  double strength(size_t unit) const { return shared_->inputs[unit].strength; }
  // What the other units add to its field if each is half on.
  double mean_input(size_t unit) const { return shared_->inputs[unit].mean; }
  const std::vector<OneHotGroup>& one_hot_groups() const { return shared_->one_hot_groups; }

  // ---- One state at a time, in double precision.

  // Each unit's bias plus its weights to the ones of `row`.
  std::vector<double> Fields(std::span<const uint64_t> row) const;
  // The exponent of the state whose ones are those of `row`, given its Fields.
  double Exponent(std::span<const uint64_t> row, std::span<const double> fields) const;
  // Adds the unit's weights, times `change`, to its neighbours' fields.
  void Spread(size_t unit, double change, std::vector<double>& fields) const;

  // ---- Many states at a time, by the kernels.

  // Gibbs sweeps, which also draw the level of each one-hot group.
  void Sweep(const Kernels& kernels, size_t sweeps, Rng rng, BitMatrix& chains) const;
  // ln of each row's weight. Units beyond the row's are summed out, as if no edge joined them.
  std::vector<double> LogWeights(const Kernels& kernels, BitRows rows) const;

  // ---- Parts.

  Units AllUnits() const;
  // `units` in groups that have no edge between them, and so are independent given the rest.
  std::vector<Units> Components(const Units& units) const;
  // `units` alone, with fields[unit] as the biases. If none is visible, they all become so.
  BoltzmannMachine MachineOn(const Units& units, std::span<const double> fields) const;

 private:
  struct Inputs {
    double strength = 0;
    double mean = 0;
    // If most units from its first neighbour to its last are neighbours, its weights to them all.
    std::vector<double> dense;
  };
  struct Shared {
    explicit Shared(const BoltzmannMachine& machine);

    VariableSchema schema;
    bool has_hidden_edges;
    Couplings couplings;
    std::vector<Inputs> inputs;
    std::vector<OneHotGroup> one_hot_groups;
  };

  std::shared_ptr<const Shared> shared_;
  std::vector<double> biases_;
  std::vector<float> float_biases_;
};

// Groups of three or more units with a strong weight against every pair, whichever value of each
// stands for its level. A chain that flips one unit at a time keeps its level for good. No unit is
// in two groups.
std::vector<OneHotGroup> FindOneHotGroups(const CompiledModel& model);

// One state of all units, whose fields follow its changes.
class ChainState {
 public:
  // Units beyond those of `row` are off. `model` must outlive the state.
  ChainState(const CompiledModel& model, std::span<const uint64_t> row);

  bool on(size_t unit) const { return bits_.Get(0, unit); }
  const std::vector<double>& fields() const { return fields_; }
  void Set(size_t unit, bool value);
  // Writes as many units as row `r` has columns.
  void CopyTo(size_t r, BitMatrix& rows) const;

  size_t LevelOf(size_t variable) const;
  void SetLevel(size_t variable, size_t level);
  // ln of the probability of each of the variable's levels given the rest, up to a constant. The
  // result lasts until the next call.
  std::span<double> Logits(size_t variable);
  // A Gibbs update.
  void Redraw(size_t variable, Rng& rng);

 private:
  const CompiledModel& model_;
  BitMatrix bits_;
  std::vector<double> fields_;
  std::vector<double> logits_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_COMPILED_MODEL_H_
