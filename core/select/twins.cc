#include "core/select/twins.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"
#include "core/select/beliefs.h"
#include "core/select/ebic_path.h"
#include "core/select/incomplete.h"
#include "core/select/known_cells.h"
#include "core/select/strong_pairs.h"

namespace boltzlab {
namespace {

constexpr double kNearTwin = 0.8;  // A share of a column's deviance.

bool AreTwins(const PairCounts& pair) {
  return pair.n01 + pair.n10 == 0 || pair.n00 + pair.n11 == 0;
}

bool AreNearTwins(const PairCounts& pair) {
  const auto [n00, n01, n10, n11] = pair;
  return Dependence(pair) >=
         kNearTwin * std::max(Deviance(n00 + n01, n10 + n11), Deviance(n00 + n10, n01 + n11));
}

// The connected parts of a graph on the columns, in the order of their first columns.
struct Sets {
  struct Member {
    uint32_t column = 0;
    uint32_t parent = 0;  // An earlier member that it has an edge to; the first has itself.
  };

  Sets(size_t columns, std::vector<Edge> edges) : links(std::move(edges)), of(columns, columns) {
    const std::vector<std::vector<uint32_t>> neighbours = NeighbourLists(columns, links);
    for (uint32_t first = 0; first < columns; ++first) {
      if (of[first] < columns) continue;
      of[first] = members.size();
      std::vector<Member>& set = members.emplace_back(1, Member{first, first});
      for (size_t i = 0; i < set.size(); ++i) {
        for (const uint32_t next : neighbours[set[i].column]) {
          if (std::exchange(of[next], of[first]) == columns) set.push_back({next, set[i].column});
        }
      }
    }
  }

  std::vector<Edge> links;
  std::vector<size_t> of;  // By column.
  std::vector<std::vector<Member>> members;
};

// A table, with its sets of columns that are alike.
class Alike {
 public:
  Alike(const Observations& data, const KnownCells& cells, std::vector<Edge> forest,
        bool (*alike)(const PairCounts&))
      : data_(data),
        cells_(cells),
        sets_(data.columns(), Only(std::move(forest), alike)),
        opposite_(data.columns()) {
    for (const auto& set : sets_.members) {
      for (const auto [column, parent] : std::span(set).subspan(1)) {
        const auto [n00, n01, n10, n11] = cells.Pair(parent, column);
        opposite_[column] = opposite_[parent] != (n01 * n10 > n00 * n11);
      }
    }
  }

  const Sets& sets() const { return sets_; }

  // The first column of each set, with its missing cells taken from the others.
  Observations Merged() const {
    Observations merged = data_;
    std::vector<size_t> firsts;
    for (const auto& set : sets_.members) {
      const uint32_t first = set[0].column;
      firsts.push_back(first);
      for (const Sets::Member& member : std::span(set).subspan(1)) {
        for (size_t r = 0; r < data_.missing.rows(); ++r) {
          if (!merged.IsMissing(r, first) || data_.IsMissing(r, member.column)) continue;
          merged.missing.Set(r, first, false);
          merged.values.Set(r, first,
                            data_.values.Get(r, member.column) != opposite_[member.column]);
        }
      }
    }
    merged.KeepColumns(firsts);
    return merged;
  }

  // Of the pairs of columns that an edge of the merged table stands for, the most dependent.
  Edge Place(Edge merged) const {
    Edge best;
    double most = -1;
    for (const Sets::Member& a : sets_.members[merged.a]) {
      for (const Sets::Member& b : sets_.members[merged.b]) {
        const PairCounts counts = cells_.Pair(a.column, b.column);
        if (counts.rows() == 0 || !Exceeds(Dependence(counts), most)) continue;
        most = Dependence(counts);
        best = {std::min(a.column, b.column), std::max(a.column, b.column)};
      }
    }
    return best;
  }

  // From a machine on the merged table, with each further member drawn given its parent.
  BoltzmannMachine Expand(const BoltzmannMachine& merged) const {
    std::vector<double> biases(data_.columns());
    std::map<Edge, double> weights;
    for (size_t s = 0; s < sets_.members.size(); ++s) {
      biases[sets_.members[s][0].column] = merged.biases()[s];
      for (const auto [column, parent] : std::span(sets_.members[s]).subspan(1)) {
        const auto [n00, n01, n10, n11] = cells_.Pair(parent, column);
        const double off = std::log((n01 + 0.5) / (n00 + 0.5));
        const double on = std::log((n11 + 0.5) / (n10 + 0.5));
        biases[column] += off;
        biases[parent] -= Softplus(on) - Softplus(off);
        weights[{std::min(column, parent), std::max(column, parent)}] = on - off;
      }
    }
    for (size_t e = 0; e < merged.edges().size(); ++e) {
      // An end that is opposite to its set's first column stands for 1 - x.
      const Edge edge = Place(merged.edges()[e]);
      const double weight =
          opposite_[edge.a] == opposite_[edge.b] ? merged.weights()[e] : -merged.weights()[e];
      weights[edge] = weight;
      if (opposite_[edge.a]) biases[edge.b] -= weight;
      if (opposite_[edge.b]) biases[edge.a] -= weight;
    }
    std::vector<Edge> edges;
    for (const auto& [edge, weight] : weights) edges.push_back(edge);
    BoltzmannMachine machine(biases.size(), 0, edges);
    std::ranges::copy(biases, machine.biases().begin());
    for (size_t e = 0; e < edges.size(); ++e) machine.weights()[e] = weights[edges[e]];
    return machine;
  }

 private:
  std::vector<Edge> Only(std::vector<Edge> edges, bool (*alike)(const PairCounts&)) const {
    std::erase_if(edges, [&](Edge edge) { return !alike(cells_.Pair(edge.a, edge.b)); });
    return edges;
  }

  const Observations& data_;
  const KnownCells& cells_;
  Sets sets_;
  std::vector<bool> opposite_;  // To the first column of its set.
};

void AddNearTwinEdges(const Alike& near, const ChooseMachine& choose, std::vector<Edge>& edges) {
  const Sets& sets = near.sets();
  if (sets.links.empty()) return;
  std::set<std::pair<size_t, size_t>> joined;
  for (const auto [a, b] : edges) joined.insert(std::minmax(sets.of[a], sets.of[b]));
  const BoltzmannMachine merged = choose(near.Merged());
  for (const auto [a, b] : merged.edges()) {
    const bool has_twins = sets.members[a].size() + sets.members[b].size() > 2;
    if (has_twins && !joined.contains({a, b})) edges.push_back(near.Place({a, b}));
  }
  for (const Edge link : sets.links) edges.push_back(link);
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
}

// The share of a column's deviance that its lasso regression on the others explains, found when it
// is first asked for. A missing input stands at its mean.
class Predictability {
 public:
  Predictability(const Context& context, const Observations& data, const KnownCells& cells)
      : context_(context), data_(data), cells_(cells) {}

  double Of(uint32_t target) {
    if (!shares_.contains(target)) shares_[target] = Find(target);
    return shares_[target];
  }

 private:
  double Find(uint32_t target) {
    context_.CheckInterrupt();
    std::vector<uint32_t> others = RegressedColumns(cells_.counts(), cells_.weights(), 1);
    if (!std::ranges::binary_search(others, target)) return 0;
    std::erase_if(others,
                  [&](uint32_t c) { return c == target || !BothVary(cells_.Pair(target, c)); });
    const L1EbicOptions defaults;
    const double price = PriceOfWeight(cells_.effective_rows(), others.size(), defaults.gamma);
    if (data_.complete()) {
      if (!columns_) columns_.emplace(data_.values.view(), EffectiveWeights(data_.weights));
      if (means_.empty()) means_ = MeansOf(cells_.weights());
      return FollowPath({context_, *columns_, means_, target, others}, price, defaults.patience)
          .explained;
    }
    if (!beliefs_) beliefs_.emplace(context_, IndependentModel(cells_), data_);
    const RealColumns design = beliefs_->Design(target, others);
    return FollowPath({context_, design, FirstSlots(others.size())}, price, defaults.patience)
        .explained;
  }

  const Context& context_;
  const Observations& data_;
  const KnownCells& cells_;
  std::optional<BitColumns> columns_;
  std::vector<double> means_;
  std::optional<Beliefs> beliefs_;
  std::map<uint32_t, double> shares_;
};

void AddBridges(Predictability shares, double predictable, size_t columns,
                std::span<const Edge> forest, std::vector<Edge>& edges) {
  boost::disjoint_sets_with_storage<> parts(columns);
  for (const auto [a, b] : edges) parts.union_set(a, b);
  for (const auto [a, b] : forest) {
    if (parts.find_set(a) == parts.find_set(b)) continue;
    if (shares.Of(a) < predictable && shares.Of(b) < predictable) continue;
    parts.union_set(a, b);
    edges.push_back({a, b});
  }
}

// ln of the number of ways to take k of n.
double LogWays(size_t n, size_t k) {
  double sum = 0;
  for (size_t i = 0; i < k; ++i) {
    sum += std::log(static_cast<double>(n - i) / static_cast<double>(k - i));
  }
  return sum;
}

// Stars on the sets of three or more equal or opposite columns of a complete table, if chance would
// give a set of that size to under one table in 100,000. One odd row can make any number of columns
// equal, so each value must occur twice.
std::vector<Edge> LinksOfLargeSets(const Observations& data, const KnownCells& cells) {
  const std::vector<uint32_t> columns = VaryingColumns(cells.counts(), 2);
  const size_t words = DivideUp(data.rows(), 64);
  std::vector<uint64_t> bits(data.columns() * words);
  TransposeBits(data.values.view(), bits.data(), words);
  std::map<std::vector<uint64_t>, std::vector<uint32_t>> sets;
  for (const uint32_t c : columns) {
    const std::span<uint64_t> column = std::span(bits).subspan(c * words, words);
    if (data.values.Get(0, c)) {
      for (uint64_t& word : column) word = ~word;
      column.back() &= ~uint64_t{0} >> (64 * words - data.rows());
    }
    sets[{column.begin(), column.end()}].push_back(c);
  }
  std::vector<Edge> links;
  for (const auto& [pattern, set] : sets) {
    if (set.size() < 3) continue;
    // Given its counts, each further column matches in at most two of its arrangements.
    const auto [zeros, ones] = cells[set[0]];
    const double match = std::log(2.0) - LogWays(data.rows(), std::min(zeros, ones));
    const double log_chance =
        LogWays(columns.size(), set.size()) + static_cast<double>(set.size() - 1) * match;
    if (log_chance > std::log(1e-5)) continue;
    for (const uint32_t c : std::span(set).subspan(1)) links.push_back({set[0], c});
  }
  return links;
}

// Grows a set from `seed`. Each step takes the later column that is the best twin of the cells that
// the set knows so far, while its statistic is over `least`.
std::vector<uint32_t> GrowTwinSet(const Observations& data, const KnownCells& cells, uint32_t seed,
                                  double least) {
  struct Candidate {
    uint32_t column = 0;
    PairCounts counts;  // With the set, in the seed's coding.
  };
  std::vector<Candidate> candidates;
  for (uint32_t c = seed + 1; c < data.columns(); ++c) {
    const PairCounts counts = cells.PairRows(seed, c);
    if (AreTwins(counts)) candidates.push_back({c, counts});
  }
  std::vector<uint32_t> set = {seed};
  while (!candidates.empty()) {
    const auto best = std::ranges::max_element(
        candidates, [](double a, double b) { return Exceeds(b, a); },
        [](const Candidate& candidate) { return Dependence(candidate.counts); });
    const Candidate next = *best;
    if (Dependence(next.counts) <= least) break;
    candidates.erase(best);
    for (size_t r = 0; r < data.rows(); ++r) {
      const auto known = [&](uint32_t c) { return !data.IsMissing(r, c); };
      if (!known(next.column) || std::ranges::any_of(set, known)) continue;
      const bool on = data.values.Get(r, next.column) != (next.counts.n01 > 0);
      for (auto& [column, counts] : candidates) {
        if (!known(column)) continue;
        if (data.values.Get(r, column)) {
          ++(on ? counts.n11 : counts.n01);
        } else {
          ++(on ? counts.n10 : counts.n00);
        }
      }
    }
    set.push_back(next.column);
    std::erase_if(candidates, [](const Candidate& other) { return !AreTwins(other.counts); });
  }
  return set;
}

// Of a set whose columns never disagree, keeps those whose statistic with the known cells of the
// rest is over `least`.
void KeepStrongMembers(const Observations& data, double least, std::vector<uint32_t>& set) {
  for (bool dropped = true; dropped && set.size() > 1;) {
    std::vector<uint32_t> known(data.rows());
    for (size_t r = 0; r < data.rows(); ++r) {
      for (const uint32_t c : set) known[r] += data.IsMissing(r, c) ? 0 : 1;
    }
    const auto is_weak = [&](uint32_t c) {
      double zeros = 0;
      double ones = 0;
      for (size_t r = 0; r < data.rows(); ++r) {
        if (known[r] > 1 && !data.IsMissing(r, c)) ++(data.values.Get(r, c) ? ones : zeros);
      }
      return Deviance(zeros, ones) <= least;
    };
    dropped = std::erase_if(set, is_weak) > 0;
  }
}

// Trees on the sets in which each column is a strong twin of the rest together, though two of them
// share few rows. That counts an agreement at most twice, and half of a strong pair's statistic
// still pays for the choice of one column.
std::vector<Edge> LinksOfGrownSets(const Context& context, const Observations& data,
                                   const KnownCells& cells) {
  const double least = LeastStrongDependence(cells.columns());
  std::vector<Edge> links;
  std::vector<bool> tried(data.columns());
  for (const uint32_t seed : VaryingColumns(cells.counts(), 2)) {
    if (tried[seed]) continue;
    context.CheckInterrupt();
    std::vector<uint32_t> set = GrowTwinSet(data, cells, seed, least / 2);
    for (const uint32_t c : set) tried[c] = true;
    KeepStrongMembers(data, least, set);
    for (size_t i = 1; i < set.size(); ++i) {
      const uint32_t parent = std::ranges::max(
          std::span(set).first(i), [](double a, double b) { return Exceeds(b, a); },
          [&](uint32_t c) { return Dependence(cells.Pair(c, set[i])); });
      if (BothVary(cells.Pair(parent, set[i]))) {
        links.push_back({std::min(parent, set[i]), std::max(parent, set[i])});
      }
    }
  }
  return links;
}

// Calls `choose` on a table without twins, with its counts and its strong forest.
template <class Choose>
BoltzmannMachine WithoutTwins(const Context& context, const Observations& data,
                              const Choose& choose) {
  const KnownCells cells(data);
  const std::vector<Edge> forest = StrongForest(context, cells);
  const Alike twins(data, cells, forest, AreTwins);
  if (!twins.sets().links.empty())
    return twins.Expand(WithoutTwins(context, twins.Merged(), choose));
  // No pair is strong alone, but a whole set may be.
  const Alike sets(
      data, cells,
      data.complete() ? LinksOfLargeSets(data, cells) : LinksOfGrownSets(context, data, cells),
      AreTwins);
  if (sets.sets().links.empty()) return choose(data, cells, forest);
  return sets.Expand(WithoutTwins(context, sets.Merged(), choose));
}

}  // namespace

BoltzmannMachine SelectOncePerTwin(const Context& context, const Observations& data,
                                   const ChooseMachine& choose) {
  return WithoutTwins(context, data, [&](const Observations& distinct, const auto&... /*unused*/) {
    return choose(distinct);
  });
}

std::vector<Edge> SelectAmongTwins(const Context& context, const Observations& data,
                                   double predictable, const ChooseMachine& choose) {
  const auto choose_and_add = [&](const Observations& distinct, const KnownCells& cells,
                                  const std::vector<Edge>& forest) {
    std::vector<Edge> edges = choose(distinct).edges();
    AddNearTwinEdges({distinct, cells, forest, AreNearTwins}, choose, edges);
    AddBridges({context, distinct, cells}, predictable, distinct.columns(), forest, edges);
    return BoltzmannMachine(distinct.columns(), 0, edges);
  };
  return WithoutTwins(context, data, choose_and_add).edges();
}

}  // namespace boltzlab
