#include "core/learn/trainer.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/weights.h"
#include "core/learn/centred_adam.h"
#include "core/learn/split_machine.h"
#include "core/learn/weighted_chains.h"

namespace boltzlab {
namespace {

// The positive phase: batches of rows, as states of all sampled units.
class ClampedRows {
 public:
  ClampedRows(const SplitMachine& model, const Observations& data, Rng rng)
      : model_(model),
        data_(data),
        rng_(rng),
        shares_(data.weighted() ? RowShares(data) : std::vector<double>()) {
    if (data.complete() && model.sampled() == data.columns()) return;
    std::vector<double> means(model.sampled(), 0.5);
    std::ranges::transform(LogOdds(data), means.begin(), Sigmoid);
    filled_ = BitMatrix::Random(data.rows(), means, rng_);
    known_ = BitMatrix(data.rows(), model.sampled());
    for (size_t r = 0; r < data.rows(); ++r) {
      for (size_t i = 0; i < data.columns(); ++i) {
        if (data.IsMissing(r, i)) continue;
        known_.Set(r, i, true);
        filled_.Set(r, i, data.values.Get(r, i));
      }
    }
  }

  // With what is unknown as it was last drawn.
  const BitMatrix& rows() const { return known_.rows() > 0 ? filled_ : data_.values; }

  // The summed units are drawn if there is an `rng`.
  StateBatch& Next(size_t count, Rng* rng) {
    picks_.resize(count);
    for (size_t& pick : picks_) {
      if (dealt_++ % data_.rows() == 0) {
        order_ = shares_.empty() ? Permutation(data_.rows(), rng_)
                                 : Resample(shares_, data_.rows(), Rng(rng_()));
      }
      pick = order_[(dealt_ - 1) % data_.rows()];
    }
    batch_.states = rows().Rows(picks_);
    if (known_.rows() > 0) {
      model_.InferSummed(batch_, &rng_);
      model_.SweepSampled(batch_, rng_, known_.Rows(picks_).view());
      for (size_t r = 0; r < count; ++r)
        std::ranges::copy(batch_.states.view().row(r),
                          filled_.mutable_view().row(picks_[r]).data());
    }
    model_.InferSummed(batch_, rng);
    return batch_;
  }

 private:
  const SplitMachine& model_;
  const Observations& data_;
  Rng rng_;
  std::vector<double> shares_;  // Empty if the rows count alike.
  BitMatrix known_;             // No rows if every sampled unit is.
  BitMatrix filled_;
  std::vector<size_t> order_;  // Of this epoch.
  std::vector<size_t> picks_;
  size_t dealt_ = 0;
  StateBatch batch_;
};

// The papers' CD-k and persistent CD, which take plain gradient steps.
class PlainMethod {
 public:
  PlainMethod(SplitMachine& model, const TrainingOptions& options, size_t steps, Rng rng)
      : model_(model), options_(options), steps_(steps), rng_(rng) {}

  bool Step(size_t step, ClampedRows& data, size_t count) {
    const bool persistent = options_.chains == ChainKind::kPersistent;
    const bool restart = !persistent || step == 0;
    StateBatch& rows = data.Next(count, restart ? &rng_ : nullptr);
    if (restart) {
      chains_.states = rows.states;
      chains_.summed = rows.summed;
    }
    for (size_t sweep = 1; sweep <= options_.sweeps; ++sweep) {
      model_.SweepSampled(chains_, rng_);
      model_.InferSummed(chains_, persistent || sweep < options_.sweeps ? &rng_ : nullptr);
    }
    const double rate = options_.decay ? DecayedRate(options_.rate, step, steps_) : options_.rate;
    model_.AddGradient(rows, chains_, static_cast<float>(rate / static_cast<double>(count)),
                       model_.parts());
    DecayWeights(rate * options_.l2);
    return true;
  }

  void Finish(BoltzmannMachine& machine, TrainingSummary& summary) const {
    model_.Gather(model_.parts(), machine.parameters());
    if (steps_ > 0) summary.samples = chains_.states.FirstColumns(machine.visible());
  }

 private:
  // One step's decay would be lost in a float's rounding, so it is saved up.
  void DecayWeights(double amount) {
    constexpr double kWorthApplying = 1e-3;
    decay_ += amount;
    if (decay_ < kWorthApplying) return;
    const auto factor = static_cast<float>(1 / (1 + std::exchange(decay_, 0)));
    for (const auto part : {SplitMachine::kBetween, SplitMachine::kLateral}) {
      for (float& weight : model_.parts()[part].flat()) weight *= factor;
    }
  }

  SplitMachine& model_;
  const TrainingOptions& options_;
  size_t steps_;
  Rng rng_;
  StateBatch chains_;
  double decay_ = 0;
};

// The steps after which there is a checkpoint, from the last to the first. Each is the mean of the
// last fifth of the iterates so far.
std::vector<size_t> CheckpointSteps(size_t steps) {
  constexpr size_t kEarliestPart = 64;
  std::vector<size_t> marks;
  for (size_t mark = steps; mark > steps / kEarliestPart; mark = mark * 4 / 5)
    marks.push_back(mark);
  return marks;
}

// Weighted chains, with the steps of CentredAdam.
class WeightedMethod {
 public:
  WeightedMethod(const Context& context, SplitMachine& model, const Observations& data,
                 const BitMatrix& rows, const BoltzmannMachine& start,
                 const TrainingOptions& options, size_t steps, Rng rng)
      : context_(context),
        model_(model),
        options_(options),
        steps_(steps),
        average_(start),
        running_average_(model.parts()),
        chains_(model, IndependentBiases(data), rows, options.batch, rng),
        adam_(model, data, options.l2, options.edge_penalty.value_or(EdgePenalty{options.l2}),
              steps,
              {.scale = options.step_scale * (start.HasHiddenEdges() ? kDeepStepScale : 1),
               .hidden_threshold = options.hidden_threshold}),
        samples_wanted_(std::clamp(kSamplesForRow * data.rows(), kFewestSamples, kMostSamples)),
        samples_(0, start.visible()) {
    if (options.step_scale < 1) chains_.Explore(context, start);
    // Short steps could not make up for chains that began wrong.
    chains_.AnnealTo(context, start.parameters(),
                     annealing_steps() * (options.step_scale < 1 ? 8 : 1));
    if (!options.on_checkpoint && !options.on_step) return;
    watching_chains_.emplace(watched_model_.emplace(model), IndependentBiases(data), rows,
                             options.batch, rng.Fork("watching"));
    Report(0);
  }

  bool Step(size_t step, ClampedRows& data, size_t count) {
    adam_.Step(data.Next(count, nullptr), chains_.sample());
    adam_.AdaptRate(chains_.Advance(options_.sweeps));
    KeepSample(steps_ - 1 - step);
    AddToAverage();
    if (step + 1 < checkpoints_.back()) return true;
    checkpoints_.pop_back();
    model_.Gather(running_average_, average_.parameters());
    averaged_ = 0;
    if (!checkpoints_.empty() && (checkpoints_.back() - step) * options_.batch > kRowsForSearch)
      chains_.Explore(context_, average_);
    return Report(step + 1);
  }

  void Finish(BoltzmannMachine& machine, TrainingSummary& summary) {
    machine = average_;
    if (checkpoints_ == CheckpointSteps(steps_))
      model_.Gather(model_.parts(), machine.parameters());
    summary.samples = std::move(samples_);
  }

 private:
  // With full steps, a deep machine of images ends far from its maximum, and by more on some seeds.
  static constexpr double kDeepStepScale = 1.0 / 3;
  // A checkpoint has a search for modes if so many rows come before the next.
  static constexpr size_t kRowsForSearch = 50'000;
  static constexpr size_t kSamplesForRow = 4;
  static constexpr size_t kFewestSamples = 1 << 13;
  static constexpr size_t kMostSamples = 1 << 17;

  void AddToAverage() {
    const float share = 1 / ++averaged_;
    for (size_t p = 0; p < running_average_.size(); ++p) {
      const std::span<float> means = running_average_[p].flat();
      const std::span<const float> values = model_.parts()[p].flat();
      for (size_t k = 0; k < means.size(); ++k) means[k] += share * (values[k] - means[k]);
    }
  }

  // The samples are spread over the last third of the steps.
  void KeepSample(size_t steps_left) {
    const size_t late = DivideUp(steps_, 3);
    if (steps_left < late && steps_left % DivideUp(late * options_.batch, samples_wanted_) == 0)
      samples_.Append(chains_.sample().states.FirstColumns(average_.visible()).view());
  }

  std::vector<double> IndependentBiases(const Observations& data) const {
    std::vector<double> biases(average_.biases().begin(), average_.biases().end());
    std::ranges::copy(LogOdds(data), biases.begin());
    return biases;
  }

  // To the start, and from one checkpoint to the next.
  size_t annealing_steps() const {
    constexpr size_t kTrainingStepsForEach = 48;
    constexpr size_t kFewest = 16;
    return std::max(kFewest, steps_ / kTrainingStepsForEach);
  }

  bool Report(size_t step) {
    if (!watching_chains_) return true;
    watching_chains_->AnnealTo(context_, average_.parameters(), annealing_steps());
    if (options_.on_step) options_.on_step(step, average_, watching_chains_->log_z());
    return !options_.on_checkpoint ||
           options_.on_checkpoint({step, steps_, average_, watching_chains_->log_z()});
  }

  const Context& context_;
  SplitMachine& model_;
  const TrainingOptions& options_;
  size_t steps_;
  BoltzmannMachine average_;  // At the last checkpoint, and the start before the first.
  SplitMachine::Parts running_average_;
  float averaged_ = 0;
  std::vector<size_t> checkpoints_ = CheckpointSteps(steps_);
  WeightedChains chains_;
  CentredAdam adam_;
  size_t samples_wanted_;
  BitMatrix samples_;
  std::optional<SplitMachine> watched_model_;
  std::optional<WeightedChains> watching_chains_;
};

}  // namespace

TrainingOptions DefaultTraining(const Observations& data, double l2, std::optional<size_t> epochs) {
  constexpr size_t kUsualRowsSeen = 1'280'000;
  constexpr size_t kFewestEpochs = 20;
  // Longer training goes to larger batches, once there are so many steps.
  constexpr size_t kUsualSteps = 5000;
  constexpr size_t kSmallestBatch = 128;
  constexpr size_t kLargestBatch = 1024;
  const size_t passes =
      epochs.value_or(std::max(kFewestEpochs, DivideUp(kUsualRowsSeen, data.rows())));
  const size_t batch = RoundUp(passes * data.rows() / kUsualSteps, 64);
  return {.epochs = passes,
          .batch = std::clamp(batch, kSmallestBatch, kLargestBatch),
          .chains = ChainKind::kWeighted,
          .l2 = l2};
}

TrainingSummary Train(const Context& context, const Observations& data,
                      const TrainingOptions& options, Rng rng, BoltzmannMachine& machine) {
  constexpr double kDivergedAbove = 1e4;  // exp overflows long before this.
  constexpr size_t kWorkOfRow = 2;        // For its own fields, the gradient and the step.
  Require(data.rows() > 0 && data.columns() == machine.visible(),
          "Train: {} x {} data for {} visible units", data.rows(), data.columns(),
          machine.visible());
  Require(options.batch > 0 && options.sweeps > 0 && options.rate > 0,
          "Train: batch {}, sweeps {} and rate {} must be positive", options.batch, options.sweeps,
          options.rate);
  const bool weighted = options.chains == ChainKind::kWeighted;
  const size_t batch = options.batch;
  const size_t in_epoch = DivideUp(data.rows(), batch);
  const size_t steps =
      weighted ? DivideUp(options.epochs * data.rows(), batch) : options.epochs * in_epoch;
  SplitMachine model(context, machine);
  ClampedRows rows(model, data, rng);
  Stage stage(context, "learning", static_cast<double>(steps));
  BoltzmannMachine trained = machine;
  TrainingSummary summary{{StopReason::kDiverged}, {.hidden_threshold = options.hidden_threshold}};
  size_t& step = summary.iterations;
  const auto run = [&](auto method) {
    try {
      for (bool wanted = true; wanted && step < steps; ++step, stage.Advance()) {
        const size_t left = weighted ? batch : data.rows() - step % in_epoch * batch;
        wanted = method.Step(step, rows, std::min(batch, left));
        summary.work += std::min(batch, left) * (kWorkOfRow + options.sweeps);
        if (weighted || !options.on_step || !IsWatched(step + 1) || step < steps / 1024) continue;
        method.Finish(trained, summary);
        options.on_step(step + 1, trained, {});
      }
    } catch (const Interrupted&) {
      method.Finish(machine, summary);
      throw;
    }
    method.Finish(trained, summary);
  };
  if (weighted) {
    run(WeightedMethod(context, model, data, rows.rows(), machine, options, steps,
                       rng.Fork("chains")));
  } else {
    run(PlainMethod(model, options, steps, rng.Fork("chains")));
  }
  const auto sane = [](double value) { return std::abs(value) < kDivergedAbove; };
  if (!std::ranges::all_of(trained.parameters(), sane)) return summary;
  machine = std::move(trained);
  summary.reason = StopReason::kScheduleFinished;
  return summary;
}

std::vector<double> LogOdds(const Observations& data) {
  std::vector<double> log_odds;
  for (const ColumnWeights& column : WeighColumns(data)) log_odds.push_back(column.log_odds());
  return log_odds;
}

BoltzmannMachine UntrainedMachine(const Observations& data, std::span<const Edge> visible_edges,
                                  size_t hidden, double hidden_bias, Rng rng) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(data.columns(), hidden, visible_edges);
  std::ranges::fill(machine.biases(), hidden_bias);
  std::ranges::copy(LogOdds(data), machine.biases().begin());
  machine.RandomizeHiddenWeights(0.01, rng);
  return machine;
}

double UsualRate(const Observations& data, const BoltzmannMachine& machine) {
  double on = static_cast<double>(machine.hidden()) / 2;
  for (const double log_odds : LogOdds(data)) on += Sigmoid(log_odds);
  return std::min(0.2, 2.5 / on);
}

double DecayedRate(double rate, size_t step, size_t steps) {
  return rate * std::min(1.0, 2 * static_cast<double>(steps - step) / static_cast<double>(steps));
}

}  // namespace boltzlab
