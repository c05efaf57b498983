// The likelihood of the training rows, and of any validation rows, as a fit goes on.
#ifndef BOLTZLAB_CORE_WORKFLOW_LEARNING_CURVE_H_
#define BOLTZLAB_CORE_WORKFLOW_LEARNING_CURVE_H_

#include <optional>
#include <vector>

#include "core/data/data_table.h"
#include "core/io/result_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"

namespace boltzlab {

class LearningCurve {
 public:
  // All three must outlive it.
  LearningCurve(const Context& context, const Observations& data, const FitOptions& options)
      : context_(context), data_(data), options_(options) {}

  // A StepWatcher. ln Z is exact if that is cheap, and else the learner's, or from brief annealing.
  void Add(size_t step, const BoltzmannMachine& machine, std::optional<double> log_z);

  // The two means of ln p(row) by step, and whether they are exact.
  const ResultTable& table() const { return table_; }

 private:
  const Context& context_;
  const Observations& data_;
  const FitOptions& options_;
  ResultTable table_ = EmptyTable({}, {"step", "training", "validation", "exact"});
  size_t earlier_steps_ = 0;  // Of the learner's earlier phases.
  size_t last_step_ = 0;
  std::vector<double> last_parameters_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_LEARNING_CURVE_H_
