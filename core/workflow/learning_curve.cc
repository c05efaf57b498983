#include "core/workflow/learning_curve.h"

#include <algorithm>
#include <cmath>

#include "core/infer/queries/likelihood.h"

namespace boltzlab {

void LearningCurve::Add(size_t step, const BoltzmannMachine& machine, std::optional<double> log_z) {
  constexpr size_t kMostRowsWithSums = 256;  // Of rows that each need a sum over unknown units.
  const InferOptions brief{
      .precision = 0.1, .known_rows = &data_.values, .effort = 0.01, .passes = 20};
  if (step == last_step_ && RowsOf(table_) > 0) return;
  const bool new_phase = step < last_step_;
  earlier_steps_ += new_phase ? last_step_ : 0;
  last_step_ = step;
  if ((new_phase && step == 0) || std::ranges::equal(machine.parameters(), last_parameters_))
    return;
  last_parameters_.assign(machine.parameters().begin(), machine.parameters().end());

  const Rng rng = Rng(options_.seed).Fork("curve");
  const LogZEstimate z = log_z && !ExactPlan::For(machine, brief.passes)
                             ? LogZEstimate{.value = *log_z, .method = InferMethod::kAnnealing}
                             : FindLogZ(context_, machine, brief, rng);
  bool exact = true;
  const auto mean_of = [&](const Observations& rows) {
    const bool cheap = z.exact() || (rows.complete() && !machine.HasHiddenEdges());
    std::vector<size_t> picks(cheap ? rows.rows() : std::min(rows.rows(), kMostRowsWithSums));
    for (size_t k = 0; k < picks.size(); ++k) picks[k] = k * rows.rows() / picks.size();
    const Likelihood found = LogLikelihood(context_, machine, rows.Rows(picks), z, brief, rng);
    exact = exact && found.exact;
    return found.mean;
  };
  const double training = mean_of(data_);
  const double validation = options_.validation ? mean_of(*options_.validation) : NAN;
  AddRow(table_, {},
         {static_cast<double>(earlier_steps_ + step), training, validation, exact ? 1.0 : 0.0});
}

}  // namespace boltzlab
