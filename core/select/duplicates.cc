#include "core/select/duplicates.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/math.h"
#include "core/data/pairs.h"
#include "core/learn/one_hot.h"

namespace boltzlab {
namespace {

// Evidence is a log likelihood ratio, in nats. A finding is beyond chance if it has this much more
// than the logarithm of the number of ways to choose its columns.
constexpr double kBeyondChanceNats = 10;
// Each member of a set of duplicates must have this much more than its own choice takes.
constexpr double kMemberNats = 5;
// Cells that are missing at random can make a pair look dependent in the rows that have both. A
// pair across components is allowed this much for each row that lacks one of its cells.
constexpr double kNatsOfAMissingRow = 0.025;

// A few heavy rows can make a pair look dependent, and so can a pattern in the light ones.
double EvidenceOfPair(const PairTables& tables, Edge pair) {
  return std::min(tables.Unweighted(pair).LikelihoodRatio(),
                  tables[pair].LikelihoodRatio() / tables.DesignEffect(pair)) /
         2;
}

// Whether one statistic is the greater by more than rounding, so that the first of equals wins.
bool Exceeds(double statistic, double other) { return statistic > other + 1e-10 * (1 + other); }

bool NeverDisagree(const PairCounts& pair) {
  return pair.n01 + pair.n10 == 0 || pair.n00 + pair.n11 == 0;
}

Edge Ordered(uint32_t a, uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

struct Duplicate {
  uint32_t column = 0;
  uint32_t parent = 0;    // The earlier member that it has an edge to. The first has itself.
  bool opposite = false;  // To the first.
};
using DuplicateSet = std::vector<Duplicate>;

// Grows a set from `seed`. Each step takes the column that agrees best with the cells that the set
// knows so far. The result is the seed alone unless the whole set is beyond chance.
DuplicateSet GrowSet(const Observations& data, const PairTables& tables, uint32_t seed,
                     std::span<const uint32_t> others) {
  std::vector<std::pair<uint32_t, PairCounts>> candidates;  // With the set, in the seed's coding.
  for (const uint32_t c : others) {
    const PairCounts counts = tables.Unweighted({seed, c});
    if (c != seed && NeverDisagree(counts)) candidates.emplace_back(c, counts);
  }
  const double choice = std::log(data.columns());
  double surplus = -choice;
  DuplicateSet set = {{seed, seed}};
  while (!candidates.empty()) {
    const auto less = [](double a, double b) { return Exceeds(b, a); };
    const auto best = std::ranges::max_element(
        candidates, less, [](const auto& candidate) { return candidate.second.LikelihoodRatio(); });
    const auto [column, counts] = *best;
    candidates.erase(best);
    if (counts.LikelihoodRatio() / 2 <= choice + kMemberNats) break;
    const auto with = [&, column = column](const Duplicate& member) {
      return tables.Unweighted({member.column, column}).LikelihoodRatio();
    };
    const Duplicate parent = std::ranges::max(set, less, with);
    // Weights and clusters discount the evidence as they do that of the pair with the parent.
    const double evidence =
        counts.LikelihoodRatio() * EvidenceOfPair(tables, {parent.column, column}) / with(parent);
    if (!(evidence > choice + kMemberNats)) continue;
    const bool opposite = counts.n01 > 0;
    for (size_t r = 0; r < data.missing.rows(); ++r) {
      const auto known = [&](const Duplicate& member) { return !data.IsMissing(r, member.column); };
      if (data.IsMissing(r, column) || std::ranges::any_of(set, known)) continue;
      const bool on = data.values.Get(r, column) != opposite;
      for (auto& [other, with_set] : candidates) {
        if (data.IsMissing(r, other)) continue;
        auto& [n00, n01, n10, n11] = with_set;
        ++(data.values.Get(r, other) ? (on ? n11 : n01) : (on ? n10 : n00));
      }
    }
    std::erase_if(candidates, [](const auto& other) { return !NeverDisagree(other.second); });
    surplus += evidence - choice + std::log(set.size());
    set.push_back({column, parent.column, opposite});
  }
  if (surplus <= kBeyondChanceNats) set.resize(1);
  return set;
}

// Every column is in one set, and the sets are in the order of their first members.
std::vector<DuplicateSet> FindDuplicates(const Context& context, const Observations& data,
                                         const PairTables& tables) {
  // One odd row can make any number of columns equal, so each value must occur twice.
  std::vector<uint32_t> free = ColumnsThatVary(data, 2);
  std::vector<bool> taken(data.columns());
  std::vector<DuplicateSet> sets;
  Stage stage(context, "comparing columns", static_cast<double>(data.columns()));
  for (uint32_t c = 0; c < data.columns(); ++c, stage.Advance()) {
    if (taken[c]) continue;
    const bool varies = std::ranges::binary_search(free, c);
    sets.push_back(varies ? GrowSet(data, tables, c, free) : DuplicateSet{{c, c}});
    if (sets.back().size() == 1) continue;
    for (const Duplicate& member : sets.back()) taken[member.column] = true;
    std::erase_if(free, [&](uint32_t other) { return taken[other]; });
  }
  // A column that is seldom known may have started no set, and joined a later one.
  std::erase_if(sets, [&](const auto& set) { return set.size() == 1 && taken[set[0].column]; });
  return sets;
}

// The first column of each set, with its missing cells taken from the others.
Observations MergeDuplicates(Observations data, std::span<const DuplicateSet> sets) {
  std::vector<size_t> firsts;
  for (const DuplicateSet& set : sets) {
    const size_t first = firsts.emplace_back(set[0].column);
    for (const Duplicate& member : std::span(set).subspan(1)) {
      for (size_t r = 0; r < data.missing.rows(); ++r) {
        if (!data.IsMissing(r, first) || data.IsMissing(r, member.column)) continue;
        data.missing.Set(r, first, false);
        data.values.Set(r, first, data.values.Get(r, member.column) != member.opposite);
      }
    }
  }
  data.KeepColumns(firsts);
  return data;
}

// From a machine on the merged table, with each further member drawn given its parent.
BoltzmannMachine ExpandDuplicates(const BoltzmannMachine& merged, const PairTables& tables,
                                  std::span<const DuplicateSet> sets) {
  std::vector<double> biases(tables.columns());
  std::map<Edge, double> weights;
  for (size_t s = 0; s < sets.size(); ++s) {
    biases[sets[s][0].column] = merged.biases()[s];
    for (const auto [column, parent, opposite] : std::span(sets[s]).subspan(1)) {
      const auto [n00, n01, n10, n11] = tables[{parent, column}];
      const double off = std::log((n01 + 0.5) / (n00 + 0.5));
      const double on = std::log((n11 + 0.5) / (n10 + 0.5));
      biases[column] += off;
      biases[parent] -= Softplus(on) - Softplus(off);
      weights[Ordered(column, parent)] = on - off;
    }
  }
  for (size_t e = 0; e < merged.edges().size(); ++e) {
    // The edge goes to the most dependent of the pairs that it stands for.
    Duplicate a;
    Duplicate b;
    double most = -1;
    for (const Duplicate& one : sets[merged.edges()[e].a]) {
      for (const Duplicate& other : sets[merged.edges()[e].b]) {
        const PairCounts counts = tables[{one.column, other.column}];
        if (most >= 0 && !Exceeds(counts.LikelihoodRatio(), most)) continue;
        most = counts.LikelihoodRatio();
        a = one;
        b = other;
      }
    }
    // An end that is opposite to its set's first column stands for 1 - x.
    const double weight = a.opposite == b.opposite ? merged.weights()[e] : -merged.weights()[e];
    weights[Ordered(a.column, b.column)] = weight;
    if (a.opposite) biases[b.column] -= weight;
    if (b.opposite) biases[a.column] -= weight;
  }
  std::vector<Edge> edges;
  for (const auto& [edge, weight] : weights) edges.push_back(edge);
  BoltzmannMachine machine(biases.size(), 0, edges);
  std::ranges::copy(biases, machine.biases().begin());
  for (size_t e = 0; e < edges.size(); ++e) machine.weights()[e] = weights[edges[e]];
  return machine;
}

// Boruvka's algorithm: in each round, every component takes its strongest pair with another.
std::vector<Edge> JoinComponents(const Context& context, const Observations& data,
                                 std::vector<Edge> edges) {
  const PairTables tables(context, data);
  const std::vector<uint32_t> columns = ColumnsThatVary(data, 2);
  const double least = kBeyondChanceNats + 2 * std::log(data.columns());
  boost::disjoint_sets_with_storage<> components(data.columns());
  for (const auto [a, b] : edges) components.union_set(a, b);
  for (size_t before = SIZE_MAX; std::exchange(before, edges.size()) != edges.size();) {
    std::vector<std::pair<double, Edge>> best(data.columns(), {least, {}});  // By component.
    for (size_t j = 0; j < columns.size(); ++j) {
      context.CheckInterrupt();
      for (size_t i = 0; i < j; ++i) {
        const Edge pair{columns[i], columns[j]};
        auto& of_a = best[components.find_set(pair.a)];
        auto& of_b = best[components.find_set(pair.b)];
        if (&of_a == &of_b) continue;
        // Pearson's statistic takes no logarithms, and is never under the evidence.
        const PairCounts counts = tables.Unweighted(pair);
        const auto [n00, n01, n10, n11] = counts;
        const double margins = (n00 + n01) * (n10 + n11) * (n00 + n10) * (n01 + n11);
        if (counts.rows() * Square(n00 * n11 - n01 * n10) <= least * margins) continue;
        const double lacking = static_cast<double>(data.rows()) - counts.rows();
        const double evidence = EvidenceOfPair(tables, pair) - kNatsOfAMissingRow * lacking;
        if (Exceeds(evidence, of_a.first)) of_a = {evidence, pair};
        if (Exceeds(evidence, of_b.first)) of_b = {evidence, pair};
      }
    }
    for (const auto& [evidence, pair] : best) {
      if (components.find_set(pair.a) == components.find_set(pair.b)) continue;
      components.union_set(pair.a, pair.b);
      edges.push_back(pair);
    }
  }
  return edges;
}

}  // namespace

BoltzmannMachine SelectWithoutDuplicates(const Context& context, const Observations& data,
                                         const ChooseMachine& choose) {
  const PairTables tables(context, data);
  const std::vector<DuplicateSet> sets = FindDuplicates(context, data, tables);
  if (sets.size() == data.columns()) return choose(data);
  return ExpandDuplicates(choose(MergeDuplicates(data, sets)), tables, sets);
}

std::vector<Edge> SelectForRefit(const Context& context, const Observations& data,
                                 const ChooseMachine& choose) {
  const std::vector<Edge> edges = SelectWithoutDuplicates(context, data, choose).edges();
  return WithOneHotEdges(data, JoinComponents(context, data, edges));
}

}  // namespace boltzlab
