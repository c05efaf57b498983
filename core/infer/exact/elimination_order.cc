#include "core/infer/exact/elimination_order.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

#include "core/base/random.h"
#include "core/infer/budget.h"

namespace boltzlab {
namespace {

using Adjacency = std::vector<std::vector<uint32_t>>;  // Each list rises.

Adjacency AdjacencyOf(const BoltzmannMachine& machine) {
  Adjacency neighbours(machine.units());
  std::vector<uint32_t> degrees(machine.units());
  for (const auto [a, b] : machine.edges()) ++degrees[a], ++degrees[b];
  for (size_t unit = 0; unit < degrees.size(); ++unit) neighbours[unit].reserve(degrees[unit]);
  for (const auto [a, b] : machine.edges()) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  return neighbours;
}

// What decides, besides the fill, which unit goes next.
struct Priority {
  int32_t level = 0;  // The lowest level goes first, whatever the fill.
  uint32_t tie = 0;   // This decides among units with equal fill and degree.
};

// Sets each unit's level to minus its distance from a root at the edge of its component. So
// elimination sweeps towards that root, as in the reverse order of Cuthill and McKee (1969).
void SetSweepLevels(const Adjacency& neighbours, std::vector<Priority>& priorities, Rng rng) {
  std::vector<uint8_t> visits(neighbours.size());
  // A breadth-first search. It returns the farthest unit.
  const auto search_from = [&](uint32_t root) {
    const uint8_t visit = ++visits[root];
    priorities[root].level = 0;
    std::vector<uint32_t> queue = {root};
    for (size_t next = 0; next < queue.size(); ++next) {
      for (const uint32_t other : neighbours[queue[next]]) {
        if (std::exchange(visits[other], visit) == visit) continue;
        priorities[other].level = priorities[queue[next]].level - 1;
        queue.push_back(other);
      }
    }
    return queue.back();
  };
  for (const size_t unit : Permutation(neighbours.size(), rng)) {
    if (visits[unit] == 0) search_from(search_from(unit));
  }
}

// A graph that gives up its units. Within the lowest level, the next is the one with the least
// fill: whose neighbours lack the fewest edges among them.
class EliminationGraph {
 public:
  // Units with more than `widest` neighbours must wait until they have lost some.
  EliminationGraph(Adjacency neighbours, std::vector<Priority> priorities, size_t widest)
      : widest_(widest),
        neighbours_(std::move(neighbours)),
        priorities_(std::move(priorities)),
        fill_(neighbours_.size()) {
    for (uint32_t unit = 0; unit < fill_.size(); ++unit) Count(unit);
  }

  // Nothing if every unit that is left has too many neighbours.
  std::optional<uint32_t> Next() {
    while (!queue_.empty()) {
      const auto [level, fill, degree, tie, unit] = queue_.top();
      queue_.pop();
      if (fill == fill_[unit] && degree == neighbours_[unit].size()) return unit;
    }
    return std::nullopt;
  }

  // Joins the unit's neighbours to each other, and returns them.
  std::vector<uint32_t> Remove(uint32_t unit) {
    std::vector<uint32_t> around = std::move(neighbours_[unit]);
    const bool clique = std::exchange(fill_[unit], kWaiting) == 0;
    for (const uint32_t a : around) {
      neighbours_[a].erase(std::ranges::lower_bound(neighbours_[a], unit));
    }
    for (size_t i = 0; !clique && i < around.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (!Joined(around[i], around[j])) Join(around[i], around[j], around);
      }
    }
    for (const uint32_t a : around) {
      if (clique && fill_[a] != kWaiting) {
        // It loses only the gaps between the unit and its neighbours outside the clique.
        Offer(a, fill_[a] - (neighbours_[a].size() + 1 - around.size()));
      } else {
        Count(a);
      }
    }
    return around;
  }

 private:
  static constexpr size_t kWaiting = SIZE_MAX;
  using Entry = std::tuple<int32_t, uint32_t, uint32_t, uint32_t, uint32_t>;

  bool Joined(uint32_t a, uint32_t b) const {
    return std::ranges::binary_search(neighbours_[a], b);
  }

  void Offer(uint32_t unit, size_t fill) {
    fill_[unit] = fill;
    queue_.emplace(priorities_[unit].level, fill, neighbours_[unit].size(), priorities_[unit].tie,
                   unit);
  }

  void Count(uint32_t unit) {
    const std::vector<uint32_t>& around = neighbours_[unit];
    fill_[unit] = kWaiting;
    if (around.size() > widest_) return;
    size_t fill = 0;
    for (size_t i = 0; i < around.size(); ++i) {
      for (size_t j = 0; j < i; ++j) fill += Joined(around[i], around[j]) ? 0 : 1;
    }
    Offer(unit, fill);
  }

  // The caller counts the units of `around` afresh.
  void Join(uint32_t a, uint32_t b, const std::vector<uint32_t>& around) {
    if (neighbours_[a].size() > neighbours_[b].size()) std::swap(a, b);
    for (const uint32_t c : neighbours_[a]) {
      if (fill_[c] != kWaiting && Joined(c, b) && !std::ranges::binary_search(around, c)) {
        Offer(c, fill_[c] - 1);
      }
    }
    neighbours_[a].insert(std::ranges::lower_bound(neighbours_[a], b), b);
    neighbours_[b].insert(std::ranges::lower_bound(neighbours_[b], a), a);
  }

  size_t widest_;
  Adjacency neighbours_;
  std::vector<Priority> priorities_;
  std::vector<size_t> fill_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

// Attempt 0 is plain min-fill. The later ones break ties at random, and every other one sweeps.
std::optional<EliminationOrder> AttemptOrder(const BoltzmannMachine& machine, size_t attempt,
                                             double most_entries, size_t widest) {
  Adjacency neighbours = AdjacencyOf(machine);
  std::vector<Priority> priorities(machine.units());
  Rng rng(attempt);
  if (attempt > 0) {
    for (Priority& priority : priorities) priority.tie = static_cast<uint32_t>(rng());
  }
  if (attempt % 2 == 1) SetSweepLevels(neighbours, priorities, rng);
  EliminationGraph graph(std::move(neighbours), std::move(priorities), widest);
  EliminationOrder order;
  order.steps.reserve(machine.units());
  while (order.steps.size() < machine.units()) {
    const std::optional<uint32_t> unit = graph.Next();
    if (!unit) return std::nullopt;
    order.steps.push_back({*unit, graph.Remove(*unit)});
    order.entries += StatesOf(order.steps.back().neighbours.size());
    if (order.entries > most_entries) return std::nullopt;
  }
  return order;
}

}  // namespace

std::optional<EliminationOrder> FindEliminationOrder(const BoltzmannMachine& machine,
                                                     double most_entries, size_t widest) {
  constexpr size_t kMostAttempts = 24;
  // An attempt on a wide graph takes about as long as this many entries for each unit.
  constexpr double kAttemptCost = 2048;
  // The attempts after the first may take this share of the time of the best order so far.
  constexpr double kSearchShare = 0.125;
  // Each edge leaves with one of its ends, and the last units have few neighbours left.
  widest = std::min(widest, machine.units());
  if (machine.edges().size() > widest * machine.units() - widest * (widest + 1) / 2)
    return std::nullopt;
  const double cost = kAttemptCost * static_cast<double>(machine.units());
  std::optional<EliminationOrder> best;
  for (size_t attempt = 0; attempt < kMostAttempts &&
                           static_cast<double>(attempt) * cost <= kSearchShare * most_entries;
       ++attempt) {
    std::optional<EliminationOrder> order = AttemptOrder(machine, attempt, most_entries, widest);
    if (!order) continue;
    most_entries = order->entries - 1;
    best = std::move(order);
  }
  return best;
}

}  // namespace boltzlab
