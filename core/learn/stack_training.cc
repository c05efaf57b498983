#include "core/learn/stack_training.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/data/row_weights.h"
#include "core/infer/weights.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/dense_products.h"
#include "core/kernels/products.h"
#include "core/learn/contrastive_divergence.h"

namespace boltzlab {
namespace {

// One layer's side of a batch.
struct LayerBatch {
  LayerBatch(size_t batch, size_t units)
      : fields(batch, units), means(batch, units), states(batch, units), on(units, batch) {}

  // Makes `means` the sigmoids of `fields`, which are first multiplied by `gain`.
  void Activate(const Kernels& kernels, float gain) {
    if (gain != 1) {
      for (float& field : fields.flat()) field *= gain;
    }
    means = fields;
    ToProbabilities(kernels, means.rows(), means);
  }

  // Takes `offset` from the means, and returns their sums over the batch.
  std::vector<float> Centre(std::span<const float> offset) {
    std::vector<float> sums(offset.size());
    for (size_t r = 0; r < means.rows(); ++r) {
      float* row = means[r];
#pragma omp simd
      for (size_t j = 0; j < offset.size(); ++j) sums[j] += row[j] -= offset[j];
    }
    return sums;
  }

  BitRows Transposed() {
    TransposeBits(states.view(), on.mutable_view().data, on.view().words());
    return on.view();
  }

  Padded<float> fields;
  Padded<float> means;
  BitMatrix states;
  BitMatrix on;
};

std::vector<LayerBatch> BatchesFor(const LayerStack& stack, size_t batch) {
  std::vector<LayerBatch> batches;
  for (const LayerStack::Layer& layer : stack.layers) batches.emplace_back(batch, layer.size());
  return batches;
}

void FillRows(std::span<const float> values, Padded<float>& matrix) {
  for (size_t r = 0; r < matrix.rows(); ++r) {
    std::fill(std::ranges::copy(values, matrix[r]).out, matrix[r] + matrix.stride(), 0);
  }
}

// Draws layer `l` given its neighbours' states. Its fields must have all but what comes from above.
void FinishDraw(const Kernels& kernels, const LayerStack& stack, size_t l, Rng rng,
                std::vector<LayerBatch>& layers) {
  LayerBatch& layer = layers[l];
  if (l + 1 < layers.size()) {
    AddInputsBack(kernels, layers[l + 1].states.view(), stack.connections[l].weights, layer.fields);
  }
  layer.Activate(kernels, stack.layers[l].gain);
  SampleLayer(kernels, nullptr, rng, layer.fields, layer.states.mutable_view());
}

// The unknown units of a batch of rows, with their known cells held.
class ClampedLayers {
 public:
  ClampedLayers(const Kernels& kernels, const Observations& data, const LayerStack& stack,
                size_t batch)
      : layers(BatchesFor(stack, batch)), kernels_(kernels), data_(data), stack_(stack) {
    for (const LayerStack::Connection& connection : stack.connections) {
      back_.emplace_back(connection.weights.columns(), connection.weights.rows());
    }
    Reread();
  }

  // Follows a change of the stack's parameters.
  void Reread() {
    resting.clear();
    for (size_t l = 0; l < layers.size(); ++l) resting.push_back(stack_.RestingFields(l));
    for (size_t l = lowest_; l < back_.size(); ++l)
      Transpose(stack_.connections[l].weights, back_[l]);
  }

  // Leaves each layer's states, and the means with which they were drawn.
  void Draw(std::span<const size_t> rows, Rng rng) {
    constexpr size_t kSweeps = 2;
    const bool exact = data_.complete() && layers.size() == 2;
    Settle(rows, exact);
    for (size_t l = lowest_; l < layers.size(); ++l)
      SampleLayer(kernels_, nullptr, Rng(rng()), layers[l].fields, layers[l].states.mutable_view());
    for (size_t sweep = 0; !exact && sweep < kSweeps; ++sweep) {
      for (size_t l = lowest_; l < layers.size(); ++l) {
        if (l == 1 && data_.complete()) {
          layers[l].fields = from_cells_;
        } else {
          GatherFromBelow(l, layers);
        }
        FinishDraw(kernels_, stack_, l, Rng(rng()), layers);
        if (l == 0) HoldKnownCells(rows);
      }
    }
  }

  // Sets the fields of layer `l`, in this batch or another, but for what comes from above.
  void GatherFromBelow(size_t l, std::vector<LayerBatch>& batch) const {
    FillRows(resting[l], batch[l].fields);
    if (l == 0) return;
    AddInputs(kernels_, batch[l - 1].states.view(), stack_.connections[l - 1].weights,
              batch[l].fields);
  }

  std::vector<LayerBatch> layers;
  std::vector<std::vector<float>> resting;

 private:
  // Mean field, from the offsets.
  void Settle(std::span<const size_t> rows, bool exact) {
    constexpr size_t kMostPasses = 10;
    constexpr float kSettled = 0.01F;  // The mean change in a unit of the lowest hidden layer.
    for (size_t l = lowest_; l < layers.size(); ++l)
      FillRows(stack_.layers[l].offset, layers[l].means);
    HoldKnownCells(rows);
    for (size_t pass = 0; pass < (exact ? 1 : kMostPasses); ++pass) {
      if (pass == 0 || !data_.complete()) GatherFromCells();
      before_ = layers[1].means;
      for (size_t l = 1; l < layers.size(); ++l) Update(l);
      if (!data_.complete()) {
        Update(0);
        HoldKnownCells(rows);
      }
      if (pass > 0 && MeanChange() < kSettled) break;
    }
  }

  void HoldKnownCells(std::span<const size_t> rows) {
    LayerBatch& cells = layers[0];
    std::vector<float> means(data_.columns());
    for (size_t r = 0; r < rows.size(); ++r) {
      const std::span<const uint64_t> ones = data_.values.view().row(rows[r]);
      const std::span<uint64_t> state = cells.states.mutable_view().row(r);
      std::ranges::fill(means, 0);
      ForEachOne(ones, [&](size_t i) { means[i] = 1; });
      if (data_.complete()) {
        std::ranges::copy(ones, state.begin());
      } else {
        const std::span<const uint64_t> missing = data_.missing.view().row(rows[r]);
        ForEachOne(missing, [&](size_t i) { means[i] = cells.means[r][i]; });
        for (size_t w = 0; w < state.size(); ++w) state[w] = (state[w] & missing[w]) | ones[w];
      }
      std::ranges::copy(means, cells.means[r]);
    }
  }

  void GatherFromCells() {
    FillRows(resting[1], from_cells_);
    const Padded<float>& weights = stack_.connections[0].weights;
    if (data_.complete()) return AddInputs(kernels_, layers[0].states.view(), weights, from_cells_);
    AddMeanInputs(kernels_, layers[0].means, weights, from_cells_);
  }

  void Update(size_t l) {
    Padded<float>& fields = layers[l].fields;
    if (l == 1) {
      fields = from_cells_;
    } else {
      FillRows(resting[l], fields);
    }
    if (l > 1)
      AddMeanInputs(kernels_, layers[l - 1].means, stack_.connections[l - 1].weights, fields);
    if (l < back_.size()) AddMeanInputs(kernels_, layers[l + 1].means, back_[l], fields);
    layers[l].Activate(kernels_, stack_.layers[l].gain);
  }

  float MeanChange() const {
    std::vector<float> sums(before_.columns());
    for (size_t r = 0; r < before_.rows(); ++r) {
      const float* now = layers[1].means[r];
      const float* then = before_[r];
#pragma omp simd
      for (size_t j = 0; j < before_.columns(); ++j) sums[j] += std::abs(now[j] - then[j]);
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0F) /
           static_cast<float>(before_.rows() * before_.columns());
  }

  Kernels kernels_;
  const Observations& data_;
  const LayerStack& stack_;
  size_t lowest_ = data_.complete() ? 1 : 0;  // Of the layers with unknown units.
  std::vector<Padded<float>> back_;           // The weights, transposed.
  Padded<float> from_cells_ = layers[1].fields;
  Padded<float> before_;
};

class StackTrainer {
 public:
  static constexpr size_t kStepsToRecentre = 16;

  StackTrainer(const Kernels& kernels, const Observations& data, size_t batch, Rng rng,
               LayerStack& stack)
      : kernels_(kernels),
        stack_(stack),
        rng_(rng),
        data_(kernels, data, stack, batch),
        model_(BatchesFor(stack, batch)) {
    for (const LayerStack::Layer& layer : stack.layers) drift_.emplace_back(layer.size());
  }

  void Step(std::span<const size_t> rows, bool restart, double rate, double l2) {
    data_.Draw(rows, Rng(rng_()));
    for (size_t l = 1; restart && l < model_.size(); ++l) model_[l].states = data_.layers[l].states;
    for (size_t l = 0; l < model_.size(); ++l) {
      data_.GatherFromBelow(l, model_);
      FinishDraw(kernels_, stack_, l, Rng(rng_()), model_);
    }
    const auto batch = static_cast<float>(rows.size());
    for (size_t l = 0; l < model_.size(); ++l) Learn(l, static_cast<float>(rate) / batch);
    Decay(rate * l2);
    if (++steps_ % kStepsToRecentre == 0) Recentre(0.5F / (kStepsToRecentre * batch));
    data_.Reread();
  }

 private:
  // The biases of layer `l`, and the weights from the layer below.
  void Learn(size_t l, float rate) {
    LayerStack::Layer& layer = stack_.layers[l];
    const std::vector<float> of_data = data_.layers[l].Centre(layer.offset);
    const std::vector<float> of_model = model_[l].Centre(layer.offset);
    Padded<float> slopes(1, layer.size());
    for (size_t j = 0; j < layer.size(); ++j) {
      slopes[0][j] = of_data[j] - of_model[j];
      layer.bias[j] += rate * slopes[0][j];
      drift_[l][j] += of_data[j];
    }
    if (l == 0) return;
    LayerStack::Connection& connection = stack_.connections[l - 1];
    AddStatistics(kernels_, {data_.layers[l - 1].Transposed(), &data_.layers[l].means},
                  {model_[l - 1].Transposed(), &model_[l].means}, rate, connection.mask(),
                  connection.weights);
    // The states below are not centred. One more product mends that.
    Padded<float> offsets(1, connection.weights.rows());
    FillRows(stack_.layers[l - 1].offset, offsets);
    AddOuterProducts(kernels_, offsets, slopes, -rate, connection.mask(), connection.weights);
  }

  // One step's decay would be lost in a float's rounding, so it is saved up.
  void Decay(double amount) {
    constexpr double kWorthApplying = 1e-3;
    decay_ += amount;
    if (decay_ < kWorthApplying) return;
    const auto factor = static_cast<float>(1 / (1 + std::exchange(decay_, 0)));
    for (LayerStack::Connection& connection : stack_.connections) {
      for (float& weight : connection.weights.flat()) weight *= factor;
    }
  }

  void Recentre(float share) {
    for (size_t l = 1; l < drift_.size(); ++l) {
      for (float& value : drift_[l]) value *= share;
      stack_.Recentre(l, drift_[l]);
      std::ranges::fill(drift_[l], 0);
    }
  }

  Kernels kernels_;
  LayerStack& stack_;
  Rng rng_;
  ClampedLayers data_;
  std::vector<LayerBatch> model_;
  std::vector<std::vector<float>> drift_;  // Of the data's means from the offsets, summed.
  size_t steps_ = 0;
  double decay_ = 0;
};

}  // namespace

void TrainStack(const Context& context, const Observations& data, const DeepSchedule& schedule,
                ChainStart start, Rng rng, Stage& stage, LayerStack& stack) {
  Require(data.rows() > 0 && data.columns() == stack.layers[0].size() && schedule.batch > 0,
          "TrainStack: {} x {} data for {} visible units, in batches of {}", data.rows(),
          data.columns(), stack.layers[0].size(), schedule.batch);
  std::vector<size_t> rows(std::min(schedule.batch, data.rows()));
  StackTrainer trainer(context, data, rows.size(), rng.Fork("chains"), stack);
  const std::vector<double> shares = RowShares(data);
  std::vector<size_t> waiting;
  const auto step = [&](bool restart, double rate) {
    for (size_t& row : rows) {
      if (waiting.empty()) waiting = Resample(shares, data.rows(), Rng(rng()));
      row = waiting.back();
      waiting.pop_back();
    }
    trainer.Step(rows, restart, rate, schedule.l2);
  };
  // The offsets first find the means, and the chains the rows.
  for (size_t t = 0; t < 4 * StackTrainer::kStepsToRecentre; ++t, stage.Advance(0)) step(true, 0);
  for (size_t t = 0; t < schedule.steps; ++t, stage.Advance()) {
    step(start == ChainStart::kFromRows, DecayedRate(schedule.rate, t, schedule.steps));
  }
}

BitMatrix DrawTopLayer(const Context& context, const Observations& data, const LayerStack& stack,
                       Rng rng) {
  std::vector<size_t> rows(std::min<size_t>(data.rows(), 256));
  ClampedLayers clamped(context, data, stack, rows.size());
  const LayerBatch& top = clamped.layers.back();
  BitMatrix states(0, top.states.columns());
  for (size_t first = 0; first < data.rows(); first += rows.size()) {
    context.CheckInterrupt();
    for (size_t r = 0; r < rows.size(); ++r) rows[r] = (first + r) % data.rows();
    clamped.Draw(rows, rng.Fork(first));
    states.Append(top.states.view().Slice(0, data.rows() - first));
  }
  return states;
}

}  // namespace boltzlab
