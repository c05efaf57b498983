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

size_t Fits::Request(const TrainingSet& data, std::span<const Edge> order, size_t count) {
  auto machine =
      BoltzmannMachine::Layered(data.rows.columns(), learner_.hidden, order.first(count));
  const auto [entry, added] = tickets_.try_emplace({&data, machine.edges()}, models_.size());
  if (added) {
    data_.push_back(&data);
    models_.push_back({&data.rows, std::move(machine)});
    finite_.push_back(true);
  }
  return entry->second;
}

void Fits::Randomise(size_t ticket) {
  BoltzmannMachine& machine = models_[ticket].machine;
  const Rng& rng = data_[ticket]->start;
  machine.RandomizeHiddenWeights(learner_.start_sd, rng);
  for (size_t e = 0; e < machine.edges().size() && learner_.hidden == 0; ++e) {
    const auto [a, b] = machine.edges()[e];
    machine.weights()[e] = learner_.start_sd * rng.Fork(a).Fork(b).Normal();
  }
}

void Fits::Run(Rng rng) {
  if (learner_.cd.steps == 0) return learner_.hidden == 0 ? RunNewton() : RunFromPlainRbms();
  for (size_t m = 0; m < models_.size(); ++m) Randomise(m);
  FitSmallModels(kernels_, learner_.cd, rng, models_);
}

void Fits::RunNewton() {
  StateTable eta;
  for (size_t m = 0; m < models_.size(); ++m) {
    BoltzmannMachine& machine = models_[m].machine;
    if (m == 0 || data_[m] != data_[m - 1]) {
      eta = EtaFromP(kernels_, data_[m]->distribution);
    } else if (const BoltzmannMachine& last = models_[m - 1].machine;
               finite_[m - 1] && std::ranges::includes(machine.edges(), last.edges())) {
      StartFrom(last, machine);  // It is a few steps from there.
    }
    const StopReason reason = FitMoments(kernels_, eta, {}, machine).reason;
    finite_[m] = reason == StopReason::kConverged;
    Require(finite_[m] || reason == StopReason::kNoFiniteMaximum, "the fit of {} edges {}",
            machine.edges().size(), Describe(reason));
  }
}

// The likelihood has many local maxima. From the fitted plain RBM, edges can only improve on it.
void Fits::RunFromPlainRbms() {
  std::vector<size_t> plain_of;
  for (size_t m = 0, asked = models_.size(); m < asked; ++m)
    plain_of.push_back(Request(*data_[m], {}, 0));
  for (const bool with_edges : {false, true}) {
    std::vector<CentredFit> fits;
    for (size_t m = 0; m < models_.size(); ++m) {
      BoltzmannMachine& machine = models_[m].machine;
      if (machine.HasVisibleEdges() != with_edges) continue;
      if (with_edges) {
        StartFrom(models_[plain_of[m]].machine, machine);
      } else {
        Randomise(m);
        machine = Uncentred(machine);
      }
      fits.push_back({&data_[m]->distribution, &machine});
    }
    FitCentred(kernels_, learner_.exact, fits);
  }
}

StateTable Fits::LogP(size_t ticket) const {
  return LogProbabilities(kernels_, models_[ticket].machine);
}

// A small sample's moments are so uncertain that an untrained machine matches them. So a machine
// must also gain, over the uniform distribution, half of what the exact VBM of its edges gains.
bool Fits::HasLearned(size_t ticket) const {
  constexpr double kNoiseOfCd = 0.005;  // Nats that it may lose however little there is to gain.
  const size_t variables = data_[ticket]->rows.columns();
  std::vector<Edge> edges = models_[ticket].machine.edges();
  std::erase_if(edges, [&](Edge edge) { return edge.b >= variables; });
  BoltzmannMachine vbm(variables, 0, edges);
  const StateTable& sample = data_[ticket]->distribution;
  FitExact(kernels_, sample, {}, vbm);
  const double exact = ExpectedLog(sample, LogProbabilities(kernels_, vbm));
  const double gain = exact + std::log(static_cast<double>(sample.size()));
  return exact - ExpectedLog(sample, LogP(ticket)) <= std::max(gain / 2, kNoiseOfCd);
}

std::vector<bool> Fits::Converged() {
  if (learner_.cd.steps == 0 && learner_.hidden == 0) return finite_;
  std::vector<CentredFit> fits;
  for (size_t m = 0; m < models_.size(); ++m)
    fits.push_back({&data_[m]->distribution, &models_[m].machine});
  const std::vector<double> errors = FitCentred(kernels_, {learner_.exact.penalty, 0}, fits);
  std::vector<bool> converged;
  for (size_t m = 0; m < models_.size(); ++m)
    converged.push_back(errors[m] <= 1 / std::sqrt(data_[m]->rows.rows()) && HasLearned(m));
  return converged;
}

}  // namespace boltzlab::sweep
