#include "core/select/beliefs.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/row_weights.h"

namespace boltzlab {
namespace {

constexpr uint32_t kNowhere = UINT32_MAX;
constexpr size_t kMostBeliefSweeps = 8;  // Messages around frustrated loops need never settle.
constexpr double kMostOdds = 1e250;
constexpr double kCertainOdds = 1e24;  // Products of a few of these are still finite.

double Bounded(double odds, double bound) { return std::clamp(odds, 1 / bound, bound); }

// The floor keeps products out of the slow subnormal range.
float MeanOfOdds(double odds) { return static_cast<float>(std::max(odds / (1 + odds), 1e-9)); }

// The factor on the odds of the far end of an edge, from a unit that has these odds, of which
// `reply` came from that end.
double Message(double odds, double reply, double factor) {
  return (reply + odds * factor) / (reply + odds);
}

}  // namespace

// The beliefs of one row after another. A cell's state is copied only once it is needed.
class Beliefs::Row {
 public:
  explicit Row(const Beliefs& beliefs)
      : beliefs_(beliefs),
        model_(beliefs.model_),
        state_(beliefs.places_.back()),
        copied_(model_.units()),
        queued_(model_.units()),
        replies_(model_.units()) {}

  // From now on only `target` and its neighbours are updated.
  void Confine(uint32_t target) {
    std::ranges::fill(queued_, 1);
    queued_[target] = 0;
    for (const Link& link : model_.links(target)) queued_[link.unit] = 0;
  }

  // Writes the row's cells, and returns its states.
  std::vector<double> Solve(size_t row, std::span<Cell> cells) {
    Open(row, kNowhere);
    const Observations& data = beliefs_.data_;
    size_t size = 0;
    for (uint32_t c = 0; c < model_.units(); ++c) {
      if (c < data.columns() && !data.IsMissing(row, c)) {
        cells[c] = {data.values.Get(row, c) ? 1.0F : 0.0F, kNowhere};
        continue;
      }
      cells[c].place = static_cast<uint32_t>(size);
      size += 1 + model_.links(c).size();
      Start(c, beliefs_.means_[c]);
    }
    Propagate();
    std::vector<double> states(size);
    for (const uint32_t c : touched_) {
      cells[c].mean = Mean(c);
      std::copy_n(State(c), 1 + model_.links(c).size(), &states[cells[c].place]);
    }
    return states;
  }

  // The solved beliefs of a row, with the cell of `target` taken out.
  void Release(size_t row, uint32_t target) {
    Open(row, target);
    Start(target, cells_[target].mean);
    for (size_t i = 0; const Link& link : model_.links(target)) {
      if (IsUnknown(link.unit)) {
        Reply(target, i) = Message(Odds(link.unit), Sent(target, i), beliefs_.Factor(target, i));
      }
      ++i;
    }
    Propagate();
  }

  std::span<const Cell> cells() const { return cells_; }  // As they were solved.
  std::span<const uint32_t> touched() const { return touched_; }
  bool IsUnknown(uint32_t cell) const { return cells_[cell].place != kNowhere || cell == target_; }
  double& Odds(uint32_t cell) { return *State(cell); }
  double& Sent(uint32_t cell, size_t link) { return State(cell)[1 + link]; }
  // What the far end of that link has sent.
  double& Reply(uint32_t cell, size_t link) {
    return Sent(model_.links(cell)[link].unit, beliefs_.Back(cell, link));
  }
  float Mean(uint32_t cell) { return MeanOfOdds(Odds(cell)); }

 private:
  void Open(size_t row, uint32_t target) {
    for (const uint32_t cell : touched_) copied_[cell] = 0;
    touched_.clear();
    cells_ = std::span(beliefs_.cells_).subspan(row * model_.units(), model_.units());
    solved_ = &beliefs_.states_[row];
    target_ = target;
  }

  // With the messages that it would send if this were its mean whatever its neighbours are.
  void Start(uint32_t cell, double mean) {
    copied_[cell] = 1;
    touched_.push_back(cell);
    for (size_t i = 0; i < model_.links(cell).size(); ++i)
      Sent(cell, i) = 1 - mean + mean * beliefs_.Factor(cell, i);
    Enqueue(cell);
  }

  double* State(uint32_t cell) {
    double* state = &state_[beliefs_.places_[cell]];
    if (copied_[cell] == 0) {
      copied_[cell] = 1;
      touched_.push_back(cell);
      const double* solved = &(*solved_)[cells_[cell].place];
      const size_t size = 1 + model_.links(cell).size();
#pragma omp simd  // Too few for a call of memmove.
      for (size_t i = 0; i < size; ++i) state[i] = solved[i];
    }
    return state;
  }

  void Enqueue(uint32_t cell) {
    if (queued_[cell] == 0) queue_.push_back(cell);
    queued_[cell] = 1;
  }

  void Propagate() {
    for (size_t next = 0; next < queue_.size(); ++next) {
      queued_[queue_[next]] = 0;
      if (next < kMostBeliefSweeps * touched_.size()) Visit(queue_[next]);
    }
    queue_.clear();
  }

  void Visit(uint32_t cell) {
    const std::span<const Link> links = model_.links(cell);
    double odds = beliefs_.factors_[beliefs_.places_[cell]];
    for (size_t i = 0; i < links.size(); ++i) {
      const Link& link = links[i];
      const double value = cells_[link.unit].mean;
      replies_[i] = IsUnknown(link.unit) ? Sent(link.unit, beliefs_.Back(cell, i))
                                         : 1 - value + value * beliefs_.Factor(cell, i);
      odds = Bounded(odds * replies_[i], kMostOdds);
    }
    Odds(cell) = odds;
    for (size_t i = 0; i < links.size(); ++i) {
      if (!IsUnknown(links[i].unit)) continue;
      const double message = Message(odds, replies_[i], beliefs_.Factor(cell, i));
      double& sent = Sent(cell, i);
      if (std::abs(message - sent) <= beliefs_.tolerance_ * sent) continue;
      sent = message;
      Enqueue(links[i].unit);
    }
  }

  const Beliefs& beliefs_;
  const CompiledModel& model_;
  std::span<const Cell> cells_;
  const std::vector<double>* solved_ = nullptr;
  uint32_t target_ = kNowhere;
  std::vector<double> state_;
  std::vector<uint8_t> copied_;
  std::vector<uint32_t> touched_;  // The cells that are.
  std::vector<uint32_t> queue_;
  std::vector<uint8_t> queued_;  // Or barred from the queue.
  std::vector<double> replies_;
};

Beliefs::Beliefs(const Context& context, const BoltzmannMachine& machine, const Observations& data)
    : data_(data),
      model_(machine),
      // What is left of a target in the beliefs is then far below the noise of any sum over rows.
      tolerance_(std::min(0.02, 1 / std::sqrt(static_cast<double>(data.rows())))),
      cells_(data.rows() * model_.units()),
      states_(data.rows()) {
  Require(machine.visible() == data.columns(), "Beliefs: {} columns for {} visible units",
          data.columns(), machine.visible());
  std::vector<ColumnWeights> weights = WeighColumns(data);
  weights.resize(model_.units());
  std::vector<uint32_t> seen(
      model_.units());  // Each unit's links rise, so it is met in their order.
  for (size_t unit = 0; unit < model_.units(); ++unit) {
    means_.push_back(Sigmoid(weights[unit].log_odds()));
    factors_.push_back(Bounded(std::exp(model_.biases()[unit]), kMostOdds));
    backs_.push_back(0);
    for (const Link& link : model_.links(unit)) {
      factors_.push_back(Bounded(std::exp(link.weight), kCertainOdds));
      backs_.push_back(seen[link.unit]++);
    }
    places_.push_back(factors_.size());
  }
  constexpr size_t kBlockRows = 256;
  context.ForEach(DivideUp(data.rows(), kBlockRows), [&](size_t block) {
    Row row(*this);
    for (size_t r = block * kBlockRows; r < std::min(data.rows(), (block + 1) * kBlockRows); ++r) {
      states_[r] = row.Solve(r, std::span(cells_).subspan(r * model_.units(), model_.units()));
    }
  });
}

DesignMatrix Beliefs::Design(uint32_t target, std::span<const uint32_t> inputs, Reach reach) const {
  const std::span<const Link> links = model_.links(target);
  std::vector<uint32_t> slots(model_.units(), kNowhere);
  for (uint32_t i = 0; i < inputs.size(); ++i) slots[inputs[i]] = i;
  std::vector<double> weights;
  size_t known = 0;
  for (size_t r = 0; r < data_.rows(); ++r) {
    if (data_.IsMissing(r, target)) continue;
    ++known;
    if (data_.weighted()) weights.push_back(data_.weights[r]);
  }
  DesignMatrix design(known, inputs.size(), EffectiveWeights(weights));
  Row row(*this);
  if (reach == Reach::kNeighbours) row.Confine(target);
  std::vector<float> tilted(links.size());
  for (size_t r = 0, out = 0; r < data_.rows(); ++r) {
    if (data_.IsMissing(r, target)) continue;
    row.Release(r, target);
    // With p = P(target = 1 | the whole row), the derivative by a weight is the mean of p (1 - p)
    // times its input, over P (1 - P) for the known cells. Each missing neighbour that has the
    // correlation phi with the target adds phi^2 / (1 - phi^2) to the inverse of the scale.
    double inverse_scale = 1;
    double field = model_.biases()[target];
    for (size_t i = 0; i < links.size(); ++i) {
      const Link& link = links[i];
      if (!row.IsUnknown(link.unit)) {
        field += row.cells()[link.unit].mean * link.weight;
        continue;
      }
      const double factor = Factor(target, i);
      const double own = Bounded(row.Odds(target) / row.Reply(target, i), kCertainOdds);
      const double other = Bounded(row.Odds(link.unit) / row.Sent(target, i), kCertainOdds);
      const double margins = (1 + own) * (1 + other) * (1 + own * factor) * (1 + other * factor);
      const double square = std::min(0.999, own * other * Square(factor - 1) / margins);
      inverse_scale += square / (1 - square);
      const double odds = other * factor * (1 + own) / (1 + own * factor);
      tilted[i] = MeanOfOdds(odds);
      field += tilted[i] * link.weight;
    }
    const auto scale = static_cast<float>(1 / inverse_scale);
    const auto write = [&](uint32_t cell, float mean) {
      if (slots[cell] != kNowhere) design.Set(out, slots[cell], scale * mean);
    };
    for (size_t i = 0; i < inputs.size(); ++i)
      design.Set(out, i, scale * row.cells()[inputs[i]].mean);
    for (const uint32_t cell : row.touched()) write(cell, row.Mean(cell));
    for (size_t i = 0; i < links.size(); ++i) {
      if (row.IsUnknown(links[i].unit)) write(links[i].unit, tilted[i]);
    }
    design.Set(out, design.ones(), scale);
    if (row.touched().size() > 1) {
      design.Set(out, design.offsets(),
                 static_cast<float>(std::log(row.Odds(target)) - scale * field));
    }
    design.Set(out++, design.response(), data_.values.Get(r, target) ? 1 : 0);
  }
  return design;
}

std::vector<double> Beliefs::PredictKnownCells(const Context& context) const {
  std::vector<double> sums(data_.rows());
  context.ForEach(sums.size(), [&](size_t r) {
    Row row(*this);
    for (uint32_t target = 0; target < data_.columns(); ++target) {
      if (data_.IsMissing(r, target)) continue;
      row.Release(r, target);
      sums[r] -= std::log1p(data_.values.Get(r, target) ? 1 / row.Odds(target) : row.Odds(target));
    }
  });
  return sums;
}

std::vector<double> LogPseudoLikelihoods(const Context& context, const BoltzmannMachine& machine,
                                         const Observations& data) {
  if (!data.complete() || machine.HasHiddenEdges())
    return Beliefs(context, machine, data).PredictKnownCells(context);
  // The hidden units are independent given the row, so no message has to be passed on.
  const CompiledModel model(machine);
  std::vector<double> sums(data.rows());
  context.ForEach(sums.size(), [&](size_t r) {
    const std::vector<double> fields = model.Fields(data.values.view().row(r));
    const auto flip = [&](size_t i) { return data.values.Get(r, i) ? -1.0 : 1.0; };
    std::vector<double> gains(data.columns());  // In ln p, from flipping each cell.
    for (size_t j = data.columns(); j < machine.units(); ++j) {
      const double before = Softplus(fields[j]);
      for (const auto [i, weight] : model.links(j))
        gains[i] += Softplus(fields[j] + flip(i) * weight) - before;
    }
    for (size_t i = 0; i < gains.size(); ++i) sums[r] -= Softplus(gains[i] + flip(i) * fields[i]);
  });
  return sums;
}

}  // namespace boltzlab
