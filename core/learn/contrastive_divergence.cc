#include "core/learn/contrastive_divergence.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/infer/weights.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/products.h"
#include "core/kernels/total_weight.h"

namespace boltzlab {
namespace {

// Sweeps of hidden units that have edges among them, with the visible units held.
constexpr size_t kClampedSweeps = 8;
// exp overflows long before this, so the model means nothing.
constexpr double kDivergedAbove = 1e4;

// The weights from one layer into another. Empty if the machine has no such edge.
class Block {
 public:
  Block(const BoltzmannMachine& machine, bool from_hidden, bool to_hidden)
      : from_(from_hidden ? machine.visible() : 0),
        to_(to_hidden ? machine.visible() : 0),
        rows_(from_hidden ? machine.hidden() : machine.visible()),
        columns_(to_hidden ? machine.hidden() : machine.visible()) {
    size_t entries = 0;
    ForEachEntry(machine, [&](size_t /*e*/, size_t /*i*/, size_t /*j*/) { ++entries; });
    if (entries == 0) return;
    weights_ = Padded<float>(rows_, columns_);
    if (entries < rows_ * columns_) mask_ = weights_;
    ForEachEntry(machine, [&](size_t e, size_t i, size_t j) {
      weights_[i][j] = static_cast<float>(machine.weights()[e]);
      if (mask_.rows() > 0) mask_[i][j] = 1;
    });
  }

  // Null if the block is empty.
  const Padded<float>* weights() const { return weights_.rows() > 0 ? &weights_ : nullptr; }

  void AddInputTo(const Kernels& kernels, BitRows states, Padded<float>& fields) const {
    if (weights() != nullptr) AddInputs(kernels, states, weights_, fields);
  }

  void AddInputBackTo(const Kernels& kernels, BitRows states, Padded<float>& fields) const {
    if (weights() != nullptr) AddInputsBack(kernels, states, weights_, fields);
  }

  // For weights between the layers.
  void Learn(const Kernels& kernels, const Phase& data, const Phase& model, float rate) {
    AddStatistics(kernels, data, model, rate, mask_.rows() > 0 ? &mask_ : nullptr, weights_);
  }

  void Scale(float factor) {
    for (float& weight : weights_.flat()) weight *= factor;
  }

  // For weights within a layer, which always have a mask because the diagonal has no edges.
  LayerParameters With(Padded<float>& bias) {
    return {&bias, weights() != nullptr ? &weights_ : nullptr, &mask_};
  }

  void CopyTo(BoltzmannMachine& machine) const {
    ForEachEntry(machine,
                 [&](size_t e, size_t i, size_t j) { machine.weights()[e] = weights_[i][j]; });
  }

 private:
  // Calls visit(edge index, row, column) for each entry that is an edge.
  template <class Visit>
  void ForEachEntry(const BoltzmannMachine& machine, Visit visit) const {
    for (size_t e = 0; e < machine.edges().size(); ++e) {
      const auto [a, b] = machine.edges()[e];
      // Unsigned, so a unit before the layer is out of range too.
      if (a - from_ < rows_ && b - to_ < columns_) visit(e, a - from_, b - to_);
      if (b - from_ < rows_ && a - to_ < columns_) visit(e, b - from_, a - to_);
    }
  }

  size_t from_;
  size_t to_;
  size_t rows_;
  size_t columns_;
  Padded<float> weights_;
  Padded<float> mask_;
};

// One layer's side of a batch.
struct Activity {
  Activity(size_t batch, size_t units) : states(batch, units), values(batch, units) {}

  // Makes `values` the states as numbers.
  void Expand(size_t rows) {
    std::ranges::fill(values.flat(), 0);
    for (size_t r = 0; r < rows; ++r) {
      ForEachOne(states.view().row(r), [&](size_t i) { values[r][i] = 1; });
    }
  }

  BitRows Transposed(size_t rows) {
    if (on.columns() != rows) on = BitMatrix(states.columns(), rows);
    TransposeBits(First(rows), on.mutable_view().data, on.view().words());
    return on.view();
  }

  MutableBitRows First(size_t rows) { return states.mutable_view().Slice(0, rows); }

  BitMatrix states;
  Padded<float> values;  // Fields while sampling; then, if hidden, what enters the statistics.
  BitMatrix on;
};

struct Batch {
  Batch(size_t batch, const BoltzmannMachine& machine)
      : visible(batch, machine.visible()), hidden(batch, machine.hidden()) {}

  Activity visible;
  Activity hidden;
};

class Trainer {
 public:
  Trainer(const Kernels& kernels, const BoltzmannMachine& machine, size_t batch,
          const CdOptions& options, Rng rng)
      : kernels_(kernels),
        options_(options),
        rng_(rng),
        visible_bias_(1, machine.visible()),
        hidden_bias_(1, machine.hidden()),
        among_visible_(machine, false, false),
        up_(machine, false, true),
        among_hidden_(machine, true, true),
        data_(batch, machine),
        model_(batch, machine) {
    std::ranges::copy(machine.biases().first(machine.visible()), visible_bias_[0]);
    std::ranges::copy(machine.biases().last(machine.hidden()), hidden_bias_[0]);
  }

  void Step(const BitMatrix& data, std::span<const size_t> rows, double rate) {
    rows_ = rows.size();
    for (size_t r = 0; r < rows_; ++r) {
      std::ranges::copy(data.view().row(rows[r]), data_.visible.First(rows_).row(r).begin());
    }
    const bool restart = !options_.persistent || !started_;
    started_ = true;
    InferHidden(data_, restart);
    if (restart) {
      model_.visible.states = data_.visible.states;
      model_.hidden.states = data_.hidden.states;
    }
    for (size_t sweep = 1; sweep <= options_.sweeps; ++sweep) {
      SampleVisible();
      InferHidden(model_, options_.persistent || sweep < options_.sweeps);
    }
    Learn(static_cast<float>(rate / static_cast<double>(rows_)));
    Decay(rate);
  }

  void CopyTo(BoltzmannMachine& machine) const {
    std::copy_n(visible_bias_[0], machine.visible(), machine.biases().begin());
    std::copy_n(hidden_bias_[0], machine.hidden(), machine.biases().last(machine.hidden()).begin());
    for (const Block* block : {&among_visible_, &up_, &among_hidden_}) block->CopyTo(machine);
  }

 private:
  void FillWithBias(const Padded<float>& bias, Padded<float>& fields) const {
    for (size_t r = 0; r < rows_; ++r) std::copy_n(bias[0], bias.stride(), fields[r]);
  }

  // Sets the hidden values given the visible states, and the hidden states too if `sample`.
  void InferHidden(Batch& batch, bool sample) {
    Activity& hidden = batch.hidden;
    if (hidden.states.columns() == 0) return;
    FillWithBias(hidden_bias_, hidden.values);
    up_.AddInputTo(kernels_, batch.visible.First(rows_), hidden.values);
    if (among_hidden_.weights() == nullptr) {
      if (sample) SampleLayer(kernels_, nullptr, Rng(rng_()), hidden.values, hidden.First(rows_));
      ToProbabilities(kernels_, rows_, hidden.values);
      return;
    }
    among_hidden_.AddInputTo(kernels_, hidden.First(rows_), hidden.values);
    for (size_t sweep = 0; sweep < kClampedSweeps; ++sweep) {
      SampleLayer(kernels_, among_hidden_.weights(), Rng(rng_()), hidden.values,
                  hidden.First(rows_));
    }
    hidden.Expand(rows_);
  }

  void SampleVisible() {
    Activity& visible = model_.visible;
    FillWithBias(visible_bias_, visible.values);
    up_.AddInputBackTo(kernels_, model_.hidden.First(rows_), visible.values);
    among_visible_.AddInputTo(kernels_, visible.First(rows_), visible.values);
    SampleLayer(kernels_, among_visible_.weights(), Rng(rng_()), visible.values,
                visible.First(rows_));
  }

  // One step's decay would be lost in a float's rounding, so it is saved up.
  void Decay(double rate) {
    constexpr double kWorthApplying = 1e-3;
    decay_ += rate * options_.l2;
    if (decay_ < kWorthApplying) return;
    for (Block* block : {&among_visible_, &up_, &among_hidden_}) {
      block->Scale(static_cast<float>(1 / (1 + decay_)));
    }
    decay_ = 0;
  }

  void Learn(float rate) {
    AddCounts(kernels_, data_.visible.First(rows_), model_.visible.First(rows_), rate,
              among_visible_.With(visible_bias_));
    if (hidden_bias_.columns() == 0) return;
    const Padded<float>* of_data = &data_.hidden.values;
    const Padded<float>* of_model = &model_.hidden.values;
    if (up_.weights() != nullptr) {
      up_.Learn(kernels_, {data_.visible.Transposed(rows_), of_data},
                {model_.visible.Transposed(rows_), of_model}, rate);
    }
    if (among_hidden_.weights() != nullptr) {
      AddCounts(kernels_, data_.hidden.First(rows_), model_.hidden.First(rows_), rate,
                among_hidden_.With(hidden_bias_));
      return;
    }
    // A bias is a weight from a unit that is on in every row.
    if (every_row_.columns() != rows_) {
      every_row_ = BitMatrix(1, rows_);
      for (size_t r = 0; r < rows_; ++r) every_row_.Set(0, r, true);
    }
    AddStatistics(kernels_, {every_row_.view(), of_data}, {every_row_.view(), of_model}, rate,
                  nullptr, hidden_bias_);
  }

  Kernels kernels_;
  CdOptions options_;
  Rng rng_;
  Padded<float> visible_bias_;
  Padded<float> hidden_bias_;
  Block among_visible_;
  Block up_;
  Block among_hidden_;
  Batch data_;
  Batch model_;
  BitMatrix every_row_;
  size_t rows_ = 0;  // In the present batch.
  bool started_ = false;
  double decay_ = 0;
};

}  // namespace

FitSummary FitByCd(const Context& context, const BitMatrix& data, const CdOptions& options, Rng rng,
                   BoltzmannMachine& machine, std::span<const double> row_weights) {
  Require(data.rows() > 0 && data.columns() == machine.visible(),
          "FitByCd: {} x {} data for {} visible units", data.rows(), data.columns(),
          machine.visible());
  Require(options.batch > 0 && options.sweeps > 0 && options.rate > 0,
          "FitByCd: batch {}, sweeps {} and rate {} must be positive", options.batch,
          options.sweeps, options.rate);
  const size_t batch = std::min(options.batch, data.rows());
  const size_t steps = options.epochs * DivideUp(data.rows(), batch);
  Trainer trainer(context, machine, batch, options, rng.Fork("chains"));
  Stage stage(context, "learning", static_cast<double>(steps));
  const double total = TotalWeight(data.rows(), row_weights);
  std::vector<double> shares;
  for (const double weight : row_weights) shares.push_back(weight / total);
  size_t step = 0;
  for (size_t epoch = 0; epoch < options.epochs; ++epoch) {
    const std::vector<size_t> order = shares.empty()
                                          ? Permutation(data.rows(), rng)
                                          : Resample(shares, data.rows(), rng.Fork(epoch));
    for (size_t first = 0; first < order.size(); first += batch, ++step) {
      trainer.Step(data, std::span(order).subspan(first, std::min(batch, order.size() - first)),
                   options.decay ? DecayedRate(options.rate, step, steps) : options.rate);
      stage.Advance();
    }
  }
  BoltzmannMachine fitted = machine;
  trainer.CopyTo(fitted);
  if (!std::ranges::all_of(fitted.parameters(),
                           [](double value) { return std::abs(value) < kDivergedAbove; })) {
    return {StopReason::kDiverged, steps};
  }
  machine = std::move(fitted);
  return {StopReason::kScheduleFinished, steps};
}

double DecayedRate(double rate, size_t step, size_t steps) {
  return rate * std::min(1.0, 2 * static_cast<double>(steps - step) / static_cast<double>(steps));
}

std::vector<double> LogOdds(const BitMatrix& data) {
  const double half_row = 0.5 / static_cast<double>(data.rows());
  std::vector<double> odds = data.ColumnMeans();
  for (double& value : odds) value = std::log((value + half_row) / (1 - value + half_row));
  return odds;
}

}  // namespace boltzlab
