#include "core/infer/method.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/infer/budget.h"

namespace boltzlab {

std::string_view NameOf(InferMethod method) {
  constexpr std::array<std::string_view, 4> kNames = {"enumeration", "small layer", "elimination",
                                                      "annealing"};
  return kNames.at(static_cast<size_t>(method));
}

void LogZEstimate::Add(const LogZEstimate& part) {
  value += part.value;
  error = std::sqrt(error * error + part.error * part.error);
  forward += part.forward;
  reverse += part.reverse;
  method = std::max(method, part.method);
  converged = converged && part.converged;
}

std::optional<ExactPlan> ExactPlan::For(const BoltzmannMachine& machine, double passes) {
  // Enumeration doubles its time with each unit, and beyond these annealing is far quicker.
  const size_t most_enumerated = passes <= kDemandedPasses ? 32 : 25;
  LayerSplit split = SplitLayers(machine);
  const double cost = split.Cost();
  const bool layered = split.enumerated.size() <= most_enumerated &&
                       Affordable(cost, passes > 1 ? passes : std::min(passes, 1 / kWithoutTables));
  if (!layered || cost > kPlanningCost * static_cast<double>(machine.units())) {
    std::optional<JunctionTree> tree =
        JunctionTree::Plan(machine, layered ? std::max(passes, kExactBudget / cost) : passes);
    if (tree && (!layered || tree->cost() < cost)) return ExactPlan(std::move(*tree));
  }
  return layered ? std::optional(ExactPlan(std::move(split))) : std::nullopt;
}

ExactPlan ExactPlan::Demand(const BoltzmannMachine& machine) {
  if (std::optional<ExactPlan> plan = For(machine, kDemandedPasses)) return std::move(*plan);
  Refuse(machine);
}

void ExactPlan::Refuse(const BoltzmannMachine& machine) {
  throw InputError(Diagnostic{
      .code = "too-large-for-exact",
      .message = fmt::format("{} units with {} edges among them are too closely joined to be "
                             "summed exactly in a few minutes and 2 GB of memory",
                             machine.units(), machine.edges().size()),
      .remedies = {{"method", "auto", "for an estimate with its error"}}});
}

InferMethod ExactPlan::method() const {
  if (split() == nullptr) return InferMethod::kElimination;
  const bool layer = split()->summed.size() >= std::max<size_t>(2, split()->enumerated.size() / 2);
  return layer ? InferMethod::kSmallLayer : InferMethod::kEnumeration;
}

LogZEstimate ExactPlan::LogZ(const Context& context, const BoltzmannMachine& machine,
                             std::span<double> means) const {
  if (split() != nullptr) {
    return LogZEstimate::Exact(means.empty() ? LogPartition(context, machine, *split())
                                             : Marginalise(context, machine, *split(), means),
                               method());
  }
  std::vector<double> moments(means.empty() ? 0 : machine.parameters().size());
  const double value =
      std::get<JunctionTree>(plan_).LogPartition(context, machine.parameters(), moments);
  std::copy_n(moments.begin(), means.size(), means.begin());
  return LogZEstimate::Exact(value, method());
}

Samples ExactPlan::Sample(const Context& context, const BoltzmannMachine& machine, size_t count,
                          Rng rng) const {
  if (count == 0) return {.log_z = LogZ(context, machine)};
  double value = 0;
  BitMatrix rows =
      split() != nullptr
          ? SampleByLayers(context, machine, *split(), count, rng, value)
          : std::get<JunctionTree>(plan_).Sample(context, machine.parameters(), count, rng, &value);
  return {.rows = std::move(rows),
          .method = method(),
          .effective = static_cast<double>(count),
          .log_z = LogZEstimate::Exact(value, method())};
}

}  // namespace boltzlab
