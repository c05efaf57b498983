#include "core/select/beliefs.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr uint32_t kNowhere = UINT32_MAX;
constexpr size_t kBeliefRows = 256;      // Of one job.
constexpr size_t kMostBeliefSweeps = 8;  // Messages around frustrated loops need never settle.
constexpr double kMostOdds = 1e130;
constexpr double kCertainOdds = 1e24;  // Products of a few of these are still finite.

double Bounded(double odds, double bound) { return std::clamp(odds, 1 / bound, bound); }

double OddsOf(double field) { return std::exp(std::clamp(field, -299.0, 299.0)); }

// Calls visit(unit, its place among the `unknown` ones) for those that are also `wanted`.
template <class Visit>
void ForEachUnknown(std::span<const uint64_t> unknown, const BitMatrix& wanted, Visit visit) {
  size_t place = 0;
  for (size_t w = 0; w < unknown.size(); ++w) {
    uint64_t left = unknown[w];
    for (uint64_t both = left & wanted.view().data[w]; both != 0; both &= both - 1) {
      const uint64_t through = both ^ (both - 1);
      place += std::popcount(left & through);
      left &= ~through;
      visit(64 * w + std::countr_zero(both), place - 1);
    }
    if (w + 1 < unknown.size()) place += std::popcount(left);
  }
}

// The floor keeps products out of the slow subnormal range.
float MeanOfOdds(double odds) { return static_cast<float>(std::max(odds / (1 + odds), 1e-9)); }

// The factor on the odds of the far end of an edge, from a unit that has these odds, of which
// `reply` came from that end.
double Message(double odds, double reply, double factor) {
  return (reply + odds * factor) / (reply + odds);
}

}  // namespace

// The beliefs of one row after another, as ratios to those that are stored.
class Beliefs::Row {
 public:
  // An edge from the target to an unknown cell.
  struct Near {
    uint32_t cell = 0;
    uint32_t link = 0;  // Among the target's.
    double factor = 0;
    double sent = 0;   // The messages to the cell,
    double reply = 0;  // and from it.
  };

  Row(const Beliefs& beliefs, Reach reach)
      : beliefs_(beliefs),
        reach_(reach),
        links_(beliefs.model_.units()),
        states_(links_.size() + 1) {}

  void Solve(Graph& graph) {
    Open(graph);
    for (uint32_t c = 0; c < graph.cells.size(); ++c) Scale(c, 1);
    Propagate();
    for (size_t c = 0; c < graph.cells.size(); ++c)
      graph.cells[c].odds = Bounded(Odds(c), kMostOdds);
    for (size_t a = 0; a < graph.arcs.size(); ++a) graph.arcs[a].message *= ratios_[a];
    Close();
  }

  void Aim(uint32_t target) {
    target_ = target;
    neighbours_ = BitMatrix(1, links_.size());
    for (uint32_t i = 0; const Link& link : beliefs_.model_.links(target)) {
      neighbours_.Set(0, link.unit, true);
      links_[link.unit] = i++;
    }
  }

  // The solved beliefs of a row, with the cell of the target taken out.
  void Release(size_t row) {
    Close();
    Open(beliefs_.graphs_[row]);
    target_odds_ = OddsOf(beliefs_.fields_[target_][row]);
    const bool on = beliefs_.data_.values.Get(row, target_);
    ForEachUnknown(beliefs_.unknown_.view().row(row), neighbours_, [&](size_t unit, uint32_t cell) {
      const double factor = beliefs_.factors_[target_][links_[unit]];
      const double sent = on ? factor : 1;
      const double reply = Message(graph_->cells[cell].odds, sent, factor);
      states_[cell].near = near_.size();
      near_.push_back({cell, links_[unit], factor, sent, reply});
      target_odds_ = Bounded(target_odds_ * reply, kMostOdds);
    });
    VisitTarget();
    Propagate();
  }

  double Odds(size_t cell) const { return graph_->cells[cell].odds * states_[cell].ratio; }
  double target_odds() const { return target_odds_; }
  std::span<const Near> near() const { return near_; }

 private:
  struct State {
    double ratio = 1;
    uint32_t near = kNowhere;
    bool queued = false;
    bool touched = false;
  };

  uint32_t target_cell() const { return links_.size(); }

  void Open(const Graph& graph) {
    graph_ = &graph;
    if (ratios_.size() < graph.arcs.size()) ratios_.resize(graph.arcs.size(), 1);
  }

  void Close() {
    for (const uint32_t cell : touched_) states_[cell] = {};
    for (const Near& near : near_) states_[near.cell] = {};
    for (const uint32_t arc : changed_) ratios_[arc] = 1;
    touched_.clear();
    near_.clear();
    changed_.clear();
  }

  void Scale(uint32_t cell, double ratio) {
    State& state = states_[cell];
    state.ratio = Bounded(state.ratio * ratio, kMostOdds);
    if (!std::exchange(state.touched, true)) touched_.push_back(cell);
    if (!std::exchange(state.queued, true)) queue_.push_back(cell);
  }

  // What a `message` must be multiplied by, or nothing if that is too near to 1.
  std::optional<double> Change(double odds, double reply, double factor, double message) const {
    const double wanted = reply + odds * factor;
    const double present = (reply + odds) * message;
    if (std::abs(wanted - present) <= beliefs_.tolerance_ * present) return std::nullopt;
    return wanted / present;
  }

  void Propagate() {
    for (size_t next = 0; next < queue_.size(); ++next) {
      const uint32_t cell = queue_[next];
      states_[cell].queued = false;
      if (next < kMostBeliefSweeps * touched_.size())
        cell == target_cell() ? VisitTarget() : Visit(cell);
    }
    queue_.clear();
  }

  void VisitTarget() {
    for (Near& near : near_) {
      if (const auto ratio = Change(target_odds_, near.reply, near.factor, near.sent)) {
        near.sent *= *ratio;
        Scale(near.cell, *ratio);
      }
    }
  }

  void Visit(uint32_t cell) {
    const double odds = Odds(cell);
    const auto message = [&](size_t arc) { return graph_->arcs[arc].message * ratios_[arc]; };
    for (size_t a = graph_->cells[cell].first_arc; a < graph_->cells[cell].end_arc; ++a) {
      const Arc& arc = graph_->arcs[a];
      if (reach_ == Reach::kNeighbours && states_[arc.far].near == kNowhere) continue;
      if (const auto ratio = Change(odds, message(a), arc.factor, message(arc.back))) {
        ratios_[arc.back] *= *ratio;
        changed_.push_back(arc.back);
        Scale(arc.far, *ratio);
      }
    }
    if (states_[cell].near == kNowhere) return;
    Near& near = near_[states_[cell].near];
    if (const auto ratio = Change(odds, near.sent, near.factor, near.reply)) {
      near.reply *= *ratio;
      target_odds_ = Bounded(target_odds_ * *ratio, kMostOdds);
      Scale(target_cell(), 1);
    }
  }

  const Beliefs& beliefs_;
  Reach reach_;
  uint32_t target_ = kNowhere;
  BitMatrix neighbours_;         // One row, of the target's.
  std::vector<uint32_t> links_;  // For each of those, its place among the target's links.
  const Graph* graph_ = nullptr;
  double target_odds_ = 0;
  std::vector<Near> near_;
  std::vector<State> states_;   // By cell, with the target's last.
  std::vector<double> ratios_;  // By arc.
  std::vector<uint32_t> touched_;
  std::vector<uint32_t> changed_;
  std::vector<uint32_t> queue_;
};

Beliefs::Beliefs(const Context& context, const BoltzmannMachine& machine, const Observations& data)
    : data_(data),
      model_(machine),
      unknown_(data.rows(), model_.units()),
      factors_(model_.units()),
      // What is left of a target in the beliefs is then far below the noise of any sum over rows.
      tolerance_(std::min(0.02, 1 / std::sqrt(static_cast<double>(data.rows())))),
      fields_(data.columns(), data.rows()),
      graphs_(data.rows()) {
  Require(machine.visible() == data.columns(), "Beliefs: {} columns for {} visible units",
          data.columns(), machine.visible());
  std::vector<ColumnWeights> weights = WeighColumns(data);
  weights.resize(model_.units());
  for (size_t unit = 0; unit < model_.units(); ++unit) {
    means_.push_back(Sigmoid(weights[unit].log_odds()));
    for (const Link& link : model_.links(unit))
      factors_[unit].push_back(static_cast<float>(Bounded(std::exp(link.weight), kCertainOdds)));
  }
  context.ForEach(DivideUp(data.rows(), kBeliefRows), [&](size_t block) {
    Row row(*this, Reach::kRow);
    std::vector<uint32_t> places(model_.units());
    for (size_t r = block * kBeliefRows; r < std::min(data.rows(), (block + 1) * kBeliefRows);
         ++r) {
      if (!data.complete())
        std::ranges::copy(data.missing.view().row(r), unknown_.mutable_view().row(r).begin());
      for (size_t j = data.columns(); j < model_.units(); ++j) unknown_.Set(r, j, true);
      const std::vector<double> fields = model_.Fields(data.values.view().row(r));
      for (size_t c = 0; c < data.columns(); ++c) fields_[c][r] = static_cast<float>(fields[c]);
      row.Solve(graphs_[r] = FirstGraph(r, fields, places));
    }
  });
}

Beliefs::Graph Beliefs::FirstGraph(size_t row, std::span<const double> fields,
                                   std::span<uint32_t> places) const {
  Graph graph;
  graph.cells.reserve(unknown_.RowSum(row));
  uint32_t arcs = 0;
  ForEachOne(unknown_.view().row(row), [&](size_t unit) {
    places[unit] = graph.cells.size();
    graph.cells.push_back({OddsOf(fields[unit]), arcs, arcs});
    for (const Link& link : model_.links(unit)) arcs += unknown_.Get(row, link.unit) ? 1 : 0;
  });
  graph.arcs.resize(arcs);
  ForEachOne(unknown_.view().row(row), [&](size_t unit) {
    const std::span<const Link> links = model_.links(unit);
    for (size_t i = 0; i < links.size() && links[i].unit < unit; ++i) {
      const size_t other = links[i].unit;
      if (!unknown_.Get(row, other)) continue;
      const float factor = factors_[unit][i];
      const auto add = [&](size_t to, size_t from, uint32_t back) {
        Cell& cell = graph.cells[places[to]];
        const auto message = static_cast<float>(1 - means_[from] + means_[from] * factor);
        cell.odds = Bounded(cell.odds * message, kMostOdds);
        graph.arcs[cell.end_arc] = {places[from], back, factor, message};
        return cell.end_arc++;
      };
      add(other, unit, add(unit, other, graph.cells[places[other]].end_arc));
    }
  });
  return graph;
}

DesignMatrix Beliefs::Design(uint32_t target, std::span<const uint32_t> inputs, Reach reach) const {
  const std::span<const Link> links = model_.links(target);
  std::vector<uint32_t> slots(model_.units(), kNowhere);
  BitMatrix is_input(1, model_.units());
  for (uint32_t i = 0; i < inputs.size(); ++i)
    slots[inputs[i]] = i, is_input.Set(0, inputs[i], true);
  std::vector<size_t> known = Indices(data_.rows());
  std::erase_if(known, [&](size_t r) { return data_.IsMissing(r, target); });
  std::vector<double> weights;
  for (size_t k = 0; k < known.size() && data_.weighted(); ++k)
    weights.push_back(data_.weights[known[k]]);
  DesignMatrix design(known.size(), inputs.size(), EffectiveWeights(weights));
  Row row(*this, reach);
  row.Aim(target);
  const auto write_row = [&](size_t out, size_t r) {
    row.Release(r);
    ForEachUnknown(unknown_.view().row(r), is_input, [&](size_t unit, size_t cell) {
      design.Set(out, slots[unit], MeanOfOdds(row.Odds(cell)));
    });
    // With p = P(target = 1 | the whole row), the derivative by a weight is the mean of p (1 - p)
    // times its input, over P (1 - P) for the known cells. Each missing neighbour that has the
    // correlation phi with the target adds phi^2 / (1 - phi^2) to the inverse of the scale.
    double inverse_scale = 1;
    double field = fields_[target][r];
    for (const auto& [cell, link, factor, sent, reply] : row.near()) {
      const double own = Bounded(row.target_odds() / reply, kCertainOdds);
      const double other = Bounded(row.Odds(cell) / sent, kCertainOdds);
      const double margins = (1 + own) * (1 + other) * (1 + own * factor) * (1 + other * factor);
      const double joint = std::min(0.999 * margins, own * other * Square(factor - 1));
      inverse_scale += joint / (margins - joint);
      const double on = other * factor * (1 + own);
      const double tilted = std::max(on / (on + 1 + own * factor), 1e-9);
      field += tilted * links[link].weight;
      if (const uint32_t slot = slots[links[link].unit]; slot != kNowhere)
        design.Set(out, slot, static_cast<float>(tilted));
    }
    const auto scale = static_cast<float>(1 / inverse_scale);
    design.Set(out, design.ones(), scale);
    if (!row.near().empty()) {
      design.Set(out, design.offsets(),
                 static_cast<float>(std::log(row.target_odds()) - scale * field));
    }
    design.Set(out, design.response(), data_.values.Get(r, target) ? 1 : 0);
  };
  const BitMatrix values = data_.values.Rows(known);
  for (size_t tile = 0; tile < design.tiles(); ++tile) {
    const size_t first = tile * DesignMatrix::kTileRows;
    const BitRows bits = values.view().Slice(first, DesignMatrix::kTileRows);
    for (size_t i = 0; const uint32_t input : inputs) {
      float* column = design.values(tile, i++);
      for (size_t r = 0; r < bits.rows; ++r) column[r] = static_cast<float>(bits.Get(r, input));
    }
    for (size_t out = first; out < first + bits.rows; ++out) write_row(out, known[out]);
    const float* scales = design.values(tile, design.ones());
    for (size_t i = 0; i < inputs.size(); ++i) {
      float* column = design.values(tile, i);
      for (size_t r = 0; r < bits.rows; ++r) column[r] *= scales[r];
    }
  }
  return design;
}

std::vector<double> Beliefs::PredictKnownCells(const Context& context) const {
  std::vector<double> sums(data_.rows());
  constexpr size_t kRows = kBeliefRows / 8;
  context.ForEach(DivideUp(sums.size(), kRows), [&](size_t block) {
    Row row(*this, Reach::kRow);
    for (uint32_t target = 0; target < data_.columns(); ++target) {
      row.Aim(target);
      for (size_t r = block * kRows; r < std::min(sums.size(), (block + 1) * kRows); ++r) {
        if (data_.IsMissing(r, target)) continue;
        row.Release(r);
        const double odds = row.target_odds();
        sums[r] -= std::log1p(data_.values.Get(r, target) ? 1 / odds : odds);
      }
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
