#include "experiments/studies/sweep/fits.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"

namespace boltzlab::sweep {
namespace {

// `machine` has every edge of `smaller`, and starts as the same distribution.
void StartFrom(const BoltzmannMachine& smaller, BoltzmannMachine& machine) {
  std::ranges::copy(smaller.biases(), machine.biases().begin());
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    machine.weights()[e] = smaller.Weight(machine.edges()[e].a, machine.edges()[e].b);
  }
}

}  // namespace

StateTable DistributionOf(const BitMatrix& rows) {
  return EmpiricalDistribution(rows.States(), rows.columns());
}

size_t Fits::Request(const BitMatrix& rows, std::span<const Edge> order, size_t count) {
  auto machine = BoltzmannMachine::Layered(rows.columns(), learner_.hidden, order.first(count));
  const auto [entry, added] = tickets_.try_emplace({&rows, machine.edges()}, models_.size());
  if (added) models_.push_back({&rows, std::move(machine)});
  return entry->second;
}

// An edge starts alike in every model that has it.
BoltzmannMachine Fits::Start(BoltzmannMachine machine) const {
  const Rng rng = context_.rng.Fork("start");
  machine.RandomizeHiddenWeights(learner_.start_sd, rng);
  for (size_t e = 0; e < machine.edges().size() && learner_.hidden == 0; ++e) {
    const auto [a, b] = machine.edges()[e];
    machine.weights()[e] = learner_.start_sd * rng.Fork(a).Fork(b).Normal();
  }
  return machine;
}

void Fits::Run() {
  finite_.assign(models_.size(), true);
  if (learner_.cd.steps == 0) return learner_.hidden == 0 ? RunNewton() : RunFromPlainRbms();
  for (SmallModel& model : models_) model.machine = Start(std::move(model.machine));
  FitSmallModels(context_.kernels, learner_.cd, context_.rng, models_);
}

void Fits::RunNewton() {
  StateTable eta;
  for (size_t m = 0; m < models_.size(); ++m) {
    auto& [rows, machine] = models_[m];
    if (m == 0 || rows != models_[m - 1].data) {
      eta = EtaFromP(context_.kernels, DistributionOf(*rows));
    } else if (const BoltzmannMachine& last = models_[m - 1].machine;
               finite_[m - 1] && std::ranges::includes(machine.edges(), last.edges())) {
      StartFrom(last, machine);  // It is a few steps from there.
    }
    const StopReason reason = FitMoments(context_.kernels, eta, {}, machine).reason;
    finite_[m] = reason == StopReason::kConverged;
    Require(finite_[m] || reason == StopReason::kNoFiniteMaximum, "the fit of {} edges {}",
            machine.edges().size(), Describe(reason));
  }
}

// The likelihood has many local maxima. From the fitted plain RBM, edges can only improve on it.
void Fits::RunFromPlainRbms() {
  StateTable data;
  BoltzmannMachine plain;
  for (size_t m = 0; m < models_.size(); ++m) {
    auto& [rows, machine] = models_[m];
    if (m == 0 || rows != models_[m - 1].data) {
      data = DistributionOf(*rows);
      plain = Uncentred(Start(BoltzmannMachine::Layered(rows->columns(), learner_.hidden, {})));
      FitCentred(context_.kernels, data, learner_.exact, plain);
    }
    StartFrom(plain, machine);
    if (machine.HasVisibleEdges()) FitCentred(context_.kernels, data, learner_.exact, machine);
  }
}

StateTable Fits::LogP(size_t ticket) const {
  return LogProbabilities(context_.kernels, models_[ticket].machine);
}

bool Fits::Converged(size_t ticket) const {
  const auto& [rows, machine] = models_[ticket];
  return finite_[ticket] &&
         CentredMomentError(context_.kernels, DistributionOf(*rows), learner_.exact.penalty,
                            machine) <= 1 / std::sqrt(rows->rows());
}

}  // namespace boltzlab::sweep
