#include "core/learn/exact_likelihood.h"

#include <algorithm>
#include <vector>

#include "core/base/check.h"
#include "core/geometry/moment_matching.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/quasi_newton.h"

namespace boltzlab {

FitSummary FitMoments(const Kernels& kernels, const StateTable& eta, const ExactOptions& options,
                      BoltzmannMachine& machine) {
  Require(options.l2 >= 0, "l2 is {}, and cannot be negative", options.l2);
  const std::vector<uint32_t> sets = ParameterSets(machine);
  MatchOptions match{.max_iterations = options.max_iterations};
  match.l2.assign(machine.units(), 0);
  match.l2.resize(sets.size(), options.l2);
  StateTable theta = ThetaOf(machine);
  const FitSummary summary = MatchMoments(kernels, sets, eta, match, theta);
  for (size_t i = 0; i < sets.size(); ++i) machine.parameters()[i] = theta[sets[i]];
  return summary;
}

FitSummary FitExact(const Context& context, const StateTable& data, const ExactOptions& options,
                    BoltzmannMachine& machine) {
  if (machine.hidden() == 0) return FitMoments(context, EtaFromP(context, data), options, machine);
  Require(options.l2 >= 0, "l2 is {}, and cannot be negative", options.l2);
  BoltzmannMachine trial = machine;
  const auto loss = [&](std::span<const double> parameters, std::span<double> gradient) {
    context.CheckInterrupt();
    std::ranges::copy(parameters, trial.parameters().begin());
    const StateTable log_p = LogProbabilities(context, trial);
    const std::vector<double> of_data = ExpectedStatistics(context, trial, data);
    const std::vector<double> of_model = ExpectedStatistics(context, trial, Exponentials(log_p));
    double value = -ExpectedLog(data, log_p);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const double pull = i < trial.units() ? 0 : options.l2 * parameters[i];
      gradient[i] = of_model[i] - of_data[i] + pull;
      value += pull * parameters[i] / 2;
    }
    return value;
  };
  return Minimize(loss, {.max_iterations = options.max_iterations}, machine.parameters());
}

}  // namespace boltzlab
