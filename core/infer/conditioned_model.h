// A model given evidence, and the one planner behind every query. The units that the evidence
// leaves unknown are a machine of their own, whose biases are their fields. So it does not matter
// how rare the evidence is: nothing is rejected, and the search finds the modes that it leaves.
//
// That machine falls into connected parts. Each is summed by the cheapest exact method, if the
// options allow one, and is otherwise annealed. The plans depend only on which units are unknown,
// so they serve every row that lacks the same cells.
#ifndef BOLTZLAB_CORE_INFER_CONDITIONED_MODEL_H_
#define BOLTZLAB_CORE_INFER_CONDITIONED_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/flips.h"
#include "core/infer/method.h"
#include "core/kernels/context.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

struct RowConditionals {
  std::vector<Quantity> chances;  // Of each target.
  bool exact = true;
  bool converged = true;
};

class ConditionedModel {
 public:
  // The known units start off. `targets` are those that Conditionals is about, if it is called.
  ConditionedModel(CompiledModel model, const Units& unknown, const InferOptions& options,
                   std::span<const uint32_t> targets = {});
  // With no evidence.
  ConditionedModel(const BoltzmannMachine& machine, const InferOptions& options);

  // Sets the known units: those that are on are the ones of `row`.
  void Condition(std::span<const uint64_t> row);
  // For annealing, in place of that of the options.
  void set_precision(double precision) { options_.precision = precision; }

  // ln of the weight of all states that agree with the evidence.
  LogZEstimate LogZ(const Context& context, Rng rng) const;
  // States of the first `columns` units. Given a row, parts that lie beyond those are left out, of
  // the samples' ln Z too.
  Samples Sample(const Context& context, size_t count, size_t columns, Rng rng) const;
  // P(target = 1 | the known units but the target itself). An estimate aims at an error of a
  // quarter of the precision, which is the precision in even log odds.
  RowConditionals Conditionals(const Context& context, Rng rng) const;

 private:
  struct Part {
    Units units;
    BoltzmannMachine machine;       // Its biases follow the evidence.
    std::optional<ExactPlan> plan;  // A part without one is annealed, with the next two members.
    std::optional<CompiledModel> compiled;
    BitMatrix known_rows;
    Flips flips;
  };

  void AddPart(Units units, std::span<const uint8_t> asked);
  InferOptions OptionsFor(const Part& part) const;
  // The part without its certain units, if it has parameters that are too large to anneal.
  std::optional<ConditionedModel> Settled(const Part& part, std::span<const double> biases) const;
  Samples SamplePart(const Context& context, const Part& part, std::span<const double> biases,
                     size_t count, Rng rng) const;
  Marginals MarginalsOf(const Context& context, const Part& part, Rng rng) const;

  CompiledModel model_;
  InferOptions options_;
  std::vector<uint32_t> targets_;
  std::vector<uint8_t> unknown_;  // By unit.
  Units isolated_;                // Unknown units with no neighbour that is unknown or a target.
  std::vector<Part> parts_;
  size_t annealed_parts_ = 0;
  bool settled_ = false;
  std::vector<uint64_t> row_;
  std::vector<double> fields_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_CONDITIONED_MODEL_H_
