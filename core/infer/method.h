// The methods of inference, the choice among them, and what they take and give.
#ifndef BOLTZLAB_CORE_INFER_METHOD_H_
#define BOLTZLAB_CORE_INFER_METHOD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/exact/elimination.h"
#include "core/infer/exact/small_layer.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// A result that took several is named for the last of them in this order.
enum class InferMethod : uint8_t { kEnumeration, kSmallLayer, kElimination, kAnnealing };

// "enumeration", "small layer", "elimination" or "annealing".
std::string_view NameOf(InferMethod method);

// Whether a connected part of a model is summed exactly or annealed.
enum class MethodChoice : uint8_t {
  kAuto,       // Exactly if that is Affordable.
  kExact,      // Exactly, with a far larger budget, or not at all.
  kAnnealing,  // By annealing, however cheap it is exactly.
};

struct InferOptions {
  double precision = 0.02;  // Annealing goes on until its standard error is this many nats.
  // States of the visible units that may show modes, such as the rows that the model was fitted to.
  const BitMatrix* known_rows = nullptr;
  MethodChoice method = MethodChoice::kAuto;
  // The cap on annealing one part, in sweeps of one chain. 0 leaves it to the part's size.
  size_t most_sweeps = 0;
  double effort = 1;      // Multiplies the cap that the size gives.
  double passes = 1;      // How many such answers share the budget for exact work.
  bool weighted = false;  // Whether samples may come with unequal weights.
  double rows = 1;        // How many such answers share the cap on annealing.
  // Whether to throw InputError for a part whose parameters single precision would blur.
  bool refuse_large = false;
};

struct LogZEstimate {
  double value = 0;
  double error = 0;  // A standard error. The cap, or rounding, may leave it above the precision.
  double forward = 0;
  double reverse = 0;
  InferMethod method = InferMethod::kEnumeration;
  bool converged = true;  // Whether the two sides meet, and every check passed.

  static LogZEstimate Exact(double value, InferMethod method) {
    return {value, 0, value, value, method};
  }
  bool exact() const { return method != InferMethod::kAnnealing; }
  // Takes in that of an independent part.
  void Add(const LogZEstimate& part);
};

struct Samples {
  BitMatrix rows;
  InferMethod method = InferMethod::kEnumeration;
  bool exact = true;      // The rows are then independent.
  bool converged = true;  // Whether the annealing that gave the modes their shares has.
  double effective = 0;   // The independent rows that they are worth, for the slowest variable.
  LogZEstimate log_z;     // Found on the way.
  // Of the rows, about 1 on average. Empty if they are equal, as they are unless the options allow.
  std::vector<double> weights;
};

// The rows whose answers are estimates.
struct EstimatedRows {
  size_t estimated_rows = 0;
  std::vector<size_t> unconverged_rows;  // In order. Their errors are doubtful too.

  bool exact() const { return estimated_rows == 0; }
  bool converged() const { return unconverged_rows.empty(); }
};

// The cheapest exact method for a machine's edges.
class ExactPlan {
 public:
  // Nothing if `passes` answers are not Affordable by any.
  static std::optional<ExactPlan> For(const BoltzmannMachine& machine, double passes = 1);
  // Within the budget of an answer that must be exact. If there is none, it calls Refuse.
  static ExactPlan Demand(const BoltzmannMachine& machine);
  // Throws InputError.
  [[noreturn]] static void Refuse(const BoltzmannMachine& machine);

  explicit ExactPlan(std::variant<LayerSplit, JunctionTree> plan) : plan_(std::move(plan)) {}

  // Null if it is an elimination.
  const LayerSplit* split() const { return std::get_if<LayerSplit>(&plan_); }

  // Unless `means` is empty, it gets the probability that each unit is on.
  LogZEstimate LogZ(const Context& context, const BoltzmannMachine& machine,
                    std::span<double> means = {}) const;
  // Independent states of all units, if any, and ln Z.
  Samples Sample(const Context& context, const BoltzmannMachine& machine, size_t count,
                 Rng rng) const;

 private:
  InferMethod method() const;

  std::variant<LayerSplit, JunctionTree> plan_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_METHOD_H_
