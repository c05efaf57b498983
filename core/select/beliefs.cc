#include "core/select/beliefs.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/model/compiled_model.h"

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
        units_(beliefs.units_),
        state_(units_.back().place + 1 + units_.back().links.size()),
        copied_(units_.size()),
        queued_(units_.size()),
        replies_(units_.size()) {}

  // From now on only `target` and its neighbours are updated.
  void Confine(uint32_t target) {
    std::ranges::fill(queued_, 1);
    queued_[target] = 0;
    for (const Link& link : units_[target].links) queued_[link.unit] = 0;
  }

  // Writes the row's cells, and returns its states.
  std::vector<double> Solve(size_t row, std::span<Cell> cells) {
    Open(row, kNowhere);
    const Observations& data = beliefs_.data_;
    size_t size = 0;
    for (uint32_t c = 0; c < units_.size(); ++c) {
      if (c < data.columns() && !data.IsMissing(row, c)) {
        cells[c] = {data.values.Get(row, c) ? 1.0F : 0.0F, kNowhere};
        continue;
      }
      cells[c].place = static_cast<uint32_t>(size);
      size += 1 + units_[c].links.size();
      Start(c, units_[c].mean);
    }
    Propagate();
    std::vector<double> states(size);
    for (const uint32_t c : touched_) {
      cells[c].mean = Mean(c);
      std::copy_n(State(c), 1 + units_[c].links.size(), &states[cells[c].place]);
    }
    return states;
  }

  // The solved beliefs of a row, with the cell of `target` taken out.
  void Release(size_t row, uint32_t target) {
    Open(row, target);
    Start(target, cells_[target].mean);
    for (size_t i = 0; const Link& link : units_[target].links) {
      if (IsUnknown(link.unit)) {
        Sent(link.unit, link.back) = Message(Odds(link.unit), Sent(target, i), link.factor);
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
  float Mean(uint32_t cell) { return MeanOfOdds(Odds(cell)); }

 private:
  void Open(size_t row, uint32_t target) {
    for (const uint32_t cell : touched_) copied_[cell] = 0;
    touched_.clear();
    cells_ = std::span(beliefs_.cells_).subspan(row * units_.size(), units_.size());
    solved_ = &beliefs_.states_[row];
    target_ = target;
  }

  // With the messages that it would send if this were its mean whatever its neighbours are.
  void Start(uint32_t cell, double mean) {
    copied_[cell] = 1;
    touched_.push_back(cell);
    for (size_t i = 0; const Link& link : units_[cell].links) {
      Sent(cell, i++) = 1 - mean + mean * link.factor;
    }
    Enqueue(cell);
  }

  double* State(uint32_t cell) {
    double* state = &state_[units_[cell].place];
    if (copied_[cell] == 0) {
      copied_[cell] = 1;
      touched_.push_back(cell);
      const double* solved = &(*solved_)[cells_[cell].place];
      const size_t size = 1 + units_[cell].links.size();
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
    const std::vector<Link>& links = units_[cell].links;
    double odds = units_[cell].odds;
    for (size_t i = 0; i < links.size(); ++i) {
      const Link& link = links[i];
      const double value = cells_[link.unit].mean;
      replies_[i] =
          IsUnknown(link.unit) ? Sent(link.unit, link.back) : 1 - value + value * link.factor;
      odds = Bounded(odds * replies_[i], kMostOdds);
    }
    Odds(cell) = odds;
    for (size_t i = 0; i < links.size(); ++i) {
      if (!IsUnknown(links[i].unit)) continue;
      const double message = Message(odds, replies_[i], links[i].factor);
      double& sent = Sent(cell, i);
      if (std::abs(message - sent) <= beliefs_.tolerance_ * sent) continue;
      sent = message;
      Enqueue(links[i].unit);
    }
  }

  const Beliefs& beliefs_;
  const std::vector<Unit>& units_;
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
      units_(machine.units()),
      // What is left of a target in the beliefs is then far below the noise of any sum over rows.
      tolerance_(std::min(0.02, 1 / std::sqrt(static_cast<double>(data.rows())))),
      cells_(data.rows() * units_.size()),
      states_(data.rows()) {
  Require(machine.visible() == data.columns(), "Beliefs: {} columns for {} visible units",
          data.columns(), machine.visible());
  std::vector<ColumnCounts> counts = CountColumns(data);
  counts.resize(units_.size());
  std::vector<ColumnWeights> weights = WeighColumns(data);
  weights.resize(units_.size());
  for (size_t i = 0; i < units_.size(); ++i) {
    const size_t known = counts[i].zeros + counts[i].ones;
    const double mean = (weights[i].ones + 0.5) / (weights[i].zeros + weights[i].ones + 1);
    units_[i] = {machine.biases()[i], Bounded(std::exp(machine.biases()[i]), kMostOdds), mean,
                 known};
  }
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double weight = machine.weights()[e++];
    const double factor = Bounded(std::exp(weight), kCertainOdds);
    const auto at_a = static_cast<uint32_t>(units_[a].links.size());
    units_[a].links.push_back({b, static_cast<uint32_t>(units_[b].links.size()), weight, factor});
    units_[b].links.push_back({a, at_a, weight, factor});
  }
  for (size_t i = 1; i < units_.size(); ++i) {
    units_[i].place = units_[i - 1].place + 1 + units_[i - 1].links.size();
  }
  constexpr size_t kBlockRows = 256;
  context.ForEach(DivideUp(data.rows(), kBlockRows), [&](size_t block) {
    Row row(*this);
    for (size_t r = block * kBlockRows; r < std::min(data.rows(), (block + 1) * kBlockRows); ++r) {
      states_[r] = row.Solve(r, std::span(cells_).subspan(r * units_.size(), units_.size()));
    }
  });
}

DesignMatrix Beliefs::Design(uint32_t target, std::span<const uint32_t> inputs, Reach reach) const {
  const Unit& unit = units_[target];
  std::vector<uint32_t> slots(units_.size(), kNowhere);
  for (uint32_t i = 0; i < inputs.size(); ++i) slots[inputs[i]] = i;
  std::vector<double> weights;
  for (size_t r = 0; r < data_.weights.size(); ++r) {
    if (!data_.IsMissing(r, target)) weights.push_back(data_.weights[r]);
  }
  DesignMatrix design(unit.known, inputs.size(), EffectiveWeights(weights));
  Row row(*this);
  if (reach == Reach::kNeighbours) row.Confine(target);
  std::vector<float> tilted(unit.links.size());
  for (size_t r = 0, out = 0; r < data_.rows(); ++r) {
    if (data_.IsMissing(r, target)) continue;
    row.Release(r, target);
    // With p = P(target = 1 | the whole row), the derivative by a weight is the mean of p (1 - p)
    // times its input, over P (1 - P) for the known cells. Each missing neighbour that has the
    // correlation phi with the target adds phi^2 / (1 - phi^2) to the inverse of the scale.
    double inverse_scale = 1;
    double field = unit.bias;
    for (size_t i = 0; i < unit.links.size(); ++i) {
      const Link& link = unit.links[i];
      if (!row.IsUnknown(link.unit)) {
        field += row.cells()[link.unit].mean * link.weight;
        continue;
      }
      const double own = Bounded(row.Odds(target) / row.Sent(link.unit, link.back), kCertainOdds);
      const double other = Bounded(row.Odds(link.unit) / row.Sent(target, i), kCertainOdds);
      const double margins =
          (1 + own) * (1 + other) * (1 + own * link.factor) * (1 + other * link.factor);
      const double square = std::min(0.999, own * other * Square(link.factor - 1) / margins);
      inverse_scale += square / (1 - square);
      const double odds = other * link.factor * (1 + own) / (1 + own * link.factor);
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
    for (size_t i = 0; i < unit.links.size(); ++i) {
      if (row.IsUnknown(unit.links[i].unit)) write(unit.links[i].unit, tilted[i]);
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
  const CompiledModel network(machine);
  std::vector<double> sums(data.rows());
  context.ForEach(sums.size(), [&](size_t r) {
    const std::vector<double> fields = network.Fields(data.values.view().row(r));
    const auto flip = [&](size_t i) { return data.values.Get(r, i) ? -1.0 : 1.0; };
    std::vector<double> gains(data.columns());  // In ln p, from flipping each cell.
    for (size_t j = data.columns(); j < machine.units(); ++j) {
      const double before = Softplus(fields[j]);
      for (const auto [i, weight] : network.links(j))
        gains[i] += Softplus(fields[j] + flip(i) * weight) - before;
    }
    for (size_t i = 0; i < gains.size(); ++i) sums[r] -= Softplus(gains[i] + flip(i) * fields[i]);
  });
  return sums;
}

}  // namespace boltzlab
