#include "core/analyze/swaps.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/io/value.h"
#include "core/learn/learner.h"
#include "core/learn/quasi_newton.h"

namespace boltzlab {
namespace {

static_assert(kMaxGroups <= UINT8_MAX);

constexpr size_t kWalkRounds = 50;  // In a round, each unit meets one other.
constexpr size_t kFitRounds = 24;   // Whose pairs the odds are fitted to.
constexpr size_t kDesignTerms = 4;  // The terms of the odds that come before the columns.

// Visits the index and the value of each term in a unit's log odds.
template <class Visit>
void ForEachTerm(const Observations& rows, std::span<const size_t> unit, bool own_biases,
                 Visit visit) {
  for (const size_t r : unit) {
    visit(0, 1.0);
    if (rows.weighted()) {
      const double log_weight = std::log(rows.weights[r]);
      visit(1, rows.weights[r]);
      visit(2, log_weight);
      visit(3, Square(log_weight));
    }
    if (own_biases)
      ForEachOne(rows.values.view().row(r), [&](size_t c) { visit(kDesignTerms + c, 1.0); });
  }
}

// The sum of squares of the units' scores for the interaction of cluster and group.
double Interaction(const std::map<size_t, std::vector<size_t>>& clusters,
                   std::span<const uint8_t> group_of, size_t groups,
                   std::span<const double> scores) {
  struct Cell {
    double sum = 0;
    double count = 0;

    double Squares() const { return count > 0 ? Square(sum) / count : 0; }
  };
  std::vector<Cell> totals(groups);
  std::vector<Cell> halves;
  double squares = 0;
  for (const auto& [cluster, units] : clusters) {
    double mean = 0;
    for (const size_t u : units) mean += scores[u];
    mean /= static_cast<double>(units.size());
    halves.assign(groups, {});
    for (const size_t u : units) {
      for (Cell* cell : {&halves[group_of[u]], &totals[group_of[u]]}) {
        cell->sum += scores[u] - mean;
        ++cell->count;
      }
    }
    for (const Cell& half : halves) squares += half.Squares();
  }
  for (const Cell& total : totals) squares -= total.Squares();
  return squares;
}

[[noreturn]] void RefuseClusters(std::string message) {
  throw InputError(
      Diagnostic{.code = "bad-groups", .option = "cluster", .message = std::move(message)});
}

void RequireUsableClusters(const Observations& rows, const Groups& groups) {
  for (size_t g = 0; g < groups.rows.size(); ++g) {
    const auto cluster_at = [&](size_t r) { return rows.clusters[r]; };
    if (groups.paired &&
        !std::ranges::equal(groups.rows[g], groups.rows[0], {}, cluster_at, cluster_at)) {
      RefuseClusters(
          "puts paired rows in different clusters, so no permutation can keep both the pairs and "
          "the clusters whole");
    }
    if (std::ranges::count(groups.rows[g], cluster_at(groups.rows[g][0]), cluster_at) ==
        std::ssize(groups.rows[g])) {
      RefuseClusters("has one value in all rows of group " + Quote(groups.labels[g]) +
                     ", so a difference of groups cannot be told from one of clusters");
    }
  }
}

}  // namespace

Swaps::Swaps(const Context& context, const Observations& rows, const Groups& groups,
             bool own_biases, Rng rng)
    : groups_(groups.rows.size()) {
  if (rows.clustered()) RequireUsableClusters(rows, groups);
  // A cluster that spans groups is its own control, so what all its rows share does no harm, and
  // they can trade groups one by one. Whole halves of large clusters could hardly ever do so.
  FormUnits(rows, groups, true, rng.Fork("order"));
  if (rows.clustered() && !ClustersDifferAlike(context, rows, rng.Fork("halves")))
    FormUnits(rows, groups, false, rng.Fork("order"));
  FitOdds(context, rows, own_biases);
  hub_ = Walk(observed_, rng.Fork("hub"));
}

// With `split`, each row of a cluster that spans groups is a unit. The odds are left even.
void Swaps::FormUnits(const Observations& rows, const Groups& groups, bool split, Rng rng) {
  using Unit = std::pair<uint8_t, std::vector<size_t>>;  // With its group.
  const bool by_cluster = rows.clustered() && !(split && groups.paired);
  std::map<size_t, std::vector<Unit>> by_owner;
  for (size_t g = 0; g < groups_; ++g) {
    for (size_t position = 0; const size_t r : groups.rows[g]) {
      const size_t person = groups.paired ? position++ : r;
      std::vector<Unit>& owned = by_owner[by_cluster ? rows.clusters[r] : person];
      if (owned.empty() || owned.back().first != g) owned.push_back({static_cast<uint8_t>(g), {}});
      owned.back().second.push_back(r);
    }
  }
  units_.clear();
  observed_.clear();
  blocks_ = {0};
  const auto add_block = [&](std::vector<Unit>& block) {
    for (auto& [group, unit] : block) {
      observed_.push_back(group);
      units_.push_back(std::move(unit));
    }
    if (!block.empty()) blocks_.push_back(units_.size());
  };
  std::vector<Unit> alone;
  for (auto& [owner, owned] : by_owner) {
    if (owned.size() == 1) {
      alone.push_back(std::move(owned[0]));
      continue;
    }
    if (split && by_cluster) {
      for (const auto& [group, half] : std::exchange(owned, {})) {
        for (const size_t r : half) owned.push_back({group, {r}});
      }
      Shuffle(owned, rng);
    }
    add_block(owned);
  }
  Shuffle(alone, rng);
  add_block(alone);
  odds_.assign(units_.size() * groups_, 1);
}

// Whether the difference of the groups varies among the clusters that span them no more than it
// does after swaps of single rows. If it varies more, a cluster's rows in one group share something
// of their own. It is judged by the columns, and by the products of some pairs of them.
bool Swaps::ClustersDifferAlike(const Context& context, const Observations& rows, Rng rng) const {
  constexpr size_t kDraws = 39;
  constexpr size_t kFewestAbove = 2;               // A test at the level of 0.05.
  constexpr size_t kPartners = 8;                  // A column is multiplied by so many of the next.
  std::map<size_t, std::vector<size_t>> clusters;  // Their units.
  for (size_t u = 0; u < units_.size(); ++u) clusters[rows.clusters[units_[u][0]]].push_back(u);
  std::erase_if(clusters, [](const auto& cluster) { return cluster.second.size() == 1; });
  if (clusters.size() < 2) return false;
  GroupRows members(groups_);
  for (const auto& [cluster, units] : clusters) {
    for (const size_t u : units) members[observed_[u]].push_back(u);
  }
  const auto standardised = [&](auto value_of) {
    std::vector<double> scores(units_.size());
    for (const std::vector<size_t>& units : members) {
      if (units.empty()) continue;
      std::vector<double> values(units.size());
      std::ranges::transform(units, values.begin(), value_of);
      const Moments moments = MomentsOf(values);
      for (size_t k = 0; moments.sd > 0 && k < units.size(); ++k)
        scores[units[k]] = (values[k] - moments.mean) / moments.sd;
    }
    return scores;
  };
  std::vector<Arrangement> arrangements = {observed_};
  for (size_t draw = 0; draw < kDraws; ++draw)
    arrangements.push_back(Walk(observed_, rng.Fork(draw)));
  std::vector<double> spreads(arrangements.size());
  const auto add = [&](const std::vector<double>& scores) {
    for (size_t k = 0; k < spreads.size(); ++k)
      spreads[k] += Interaction(clusters, arrangements[k], groups_, scores);
  };
  const auto column = [&](size_t c) {
    return standardised([&](size_t u) { return rows.values.Get(units_[u][0], c) ? 1.0 : 0.0; });
  };
  for (size_t c = 0; c < rows.columns(); ++c) {
    context.CheckInterrupt();
    const std::vector<double> first = column(c);
    add(first);
    for (size_t d = c + 1; d <= c + kPartners && d < rows.columns(); ++d) {
      const std::vector<double> second = column(d);
      add(standardised([&](size_t u) { return first[u] * second[u]; }));
    }
  }
  const size_t above = std::ranges::count_if(spreads, [&](double s) { return s > spreads[0]; });
  return above >= kFewestAbove;
}

// One round: in each block, the units whose places add up to offset(size), modulo its size, meet.
template <class Offset, class Visit>
void Swaps::ForEachPair(Offset offset, Visit visit) const {
  const auto from_both_ends = [&](size_t first, size_t end) {
    for (; first + 1 < end; ++first, --end) visit(first, end - 1);
  };
  for (size_t b = 0; b + 1 < blocks_.size(); ++b) {
    const size_t split = blocks_[b] + offset(blocks_[b + 1] - blocks_[b]) + 1;
    from_both_ends(blocks_[b], split);
    from_both_ends(split, blocks_[b + 1]);
  }
}

// A conditional logistic regression: it maximises the chance that the pairs which meet have their
// observed groups, and not each other's. Unlike a plain one, that is right for paired rows too.
void Swaps::FitOdds(const Context& context, const Observations& rows, bool own_biases) {
  constexpr double kPrecision = 1 / Square(kWeightPriorSd);
  constexpr double kPairShare = 2.0 / kFitRounds;  // Two rounds tell about as much as all pairs.
  const auto find_log_odds = [&](std::span<const double> slopes) {
    std::ranges::fill(odds_, 0);
    for (size_t u = 0; u < units_.size(); ++u) {
      ForEachTerm(rows, units_[u], own_biases, [&](size_t term, double value) {
        for (size_t g = 0; g < groups_; ++g)
          odds_[u * groups_ + g] += value * slopes[term * groups_ + g];
      });
    }
  };
  const auto objective = [&](std::span<const double> slopes, std::span<double> gradient) {
    context.CheckInterrupt();
    find_log_odds(slopes);
    double loss = 0;
    std::vector<double> by_log_odds(odds_.size());
    const auto add_pair = [&](size_t u, size_t v) {
      if (observed_[u] == observed_[v]) return;
      const auto at = [&](size_t unit, size_t holder) {
        return unit * groups_ + observed_[holder];
      };
      const double gain = odds_[at(u, v)] + odds_[at(v, u)] - odds_[at(u, u)] - odds_[at(v, v)];
      loss += kPairShare * Softplus(gain);
      const double pull = kPairShare * Sigmoid(gain);
      for (const size_t swapped : {at(u, v), at(v, u)}) by_log_odds[swapped] += pull;
      for (const size_t kept : {at(u, u), at(v, v)}) by_log_odds[kept] -= pull;
    };
    for (size_t round = 0; round < kFitRounds; ++round)
      ForEachPair([&](size_t size) { return round % size; }, add_pair);
    for (size_t k = 0; k < slopes.size(); ++k) {
      gradient[k] = kPrecision * slopes[k];
      loss += gradient[k] * slopes[k] / 2;
    }
    for (size_t u = 0; u < units_.size(); ++u) {
      ForEachTerm(rows, units_[u], own_biases, [&](size_t term, double value) {
        for (size_t g = 0; g < groups_; ++g)
          gradient[term * groups_ + g] += value * by_log_odds[u * groups_ + g];
      });
    }
    return loss;
  };
  std::vector<double> slopes((kDesignTerms + rows.columns()) * groups_);
  Minimize(objective, {.tolerance = 0.02}, slopes);  // The gradient is in rows.
  find_log_odds(slopes);
  constexpr double kLeastLogOdds = -300;  // So that a product of two odds is not 0.
  for (size_t u = 0; u < units_.size(); ++u) {
    const std::span<double> of_unit = std::span(odds_).subspan(u * groups_, groups_);
    const double most = std::ranges::max(of_unit);
    for (double& odds : of_unit) odds = std::exp(std::max(odds - most, kLeastLogOdds));
  }
}

Swaps::Arrangement Swaps::Walk(Arrangement arrangement, Rng rng) const {
  const auto offer_swap = [&](size_t u, size_t v) {
    const uint8_t g = arrangement[u];
    const uint8_t h = arrangement[v];
    const double kept = odds_[u * groups_ + g] * odds_[v * groups_ + h];
    const double swapped = odds_[u * groups_ + h] * odds_[v * groups_ + g];
    // Without a branch, which would be mispredicted half of the time.
    const int change = static_cast<int>(rng.Uniform() * (kept + swapped) < swapped) * (g ^ h);
    arrangement[u] = static_cast<uint8_t>(g ^ change);
    arrangement[v] = static_cast<uint8_t>(h ^ change);
  };
  for (size_t round = 0; round < kWalkRounds; ++round)
    ForEachPair([&](size_t size) { return rng.Below(size); }, offer_swap);
  return arrangement;
}

GroupRows Swaps::RowsOf(const Arrangement& arrangement) const {
  GroupRows rows(groups_);
  for (size_t u = 0; u < units_.size(); ++u) {
    for (const size_t r : units_[u]) rows[arrangement[u]].push_back(r);
  }
  return rows;
}

void Swaps::WarnIfFew(bool clustered, Rng rng, Diagnostics& diagnostics) const {
  constexpr size_t kDraws = 16;
  constexpr double kFewestMoved = 3.5;  // Fewer hardly allow a p-value of 0.05.
  // With this share of the moves of plain permutation, a difference must be four times as large.
  constexpr double kLeastMixing = 0.12;
  double moved = 0;  // The mean number of units that a draw puts in another group,
  for (size_t draw = 0; draw < kDraws; ++draw) {
    for (size_t u = 0; const uint8_t group : Walk(hub_, rng.Fork(draw)))
      moved += group != observed_[u++] ? 1.0 / kDraws : 0;
  }
  auto even = static_cast<double>(units_.size());  // and the same with even odds.
  for (size_t b = 0; b + 1 < blocks_.size(); ++b) {
    std::vector<double> sizes(groups_);
    for (size_t u = blocks_[b]; u < blocks_[b + 1]; ++u) ++sizes[observed_[u]];
    for (const double size : sizes)
      even -= Square(size) / static_cast<double>(blocks_[b + 1] - blocks_[b]);
  }
  if (even < kFewestMoved) {
    diagnostics.push_back(
        Warning("few-swaps", fmt::format("the groups have so few {} that the tests have no power",
                                         clustered ? "clusters" : "rows")));
  } else if (moved < std::max(kFewestMoved, kLeastMixing * even)) {
    const bool single = std::ranges::all_of(units_, [](const auto& u) { return u.size() == 1; });
    const char* cause =
        single ? "the rows tell the groups apart almost perfectly"
               : "a cluster's rows in one group move together, and these sets are so few, or "
                 "differ so much in size or rates of ones, that they tell the groups apart";
    diagnostics.push_back(
        Warning("few-swaps",
                fmt::format("{}, so a permutation moves only {:.0f} {} where a plain one would "
                            "move {:.0f}. The tests then have little or "
                            "no power, and a large p-value says nothing",
                            cause, moved, single ? "rows" : "sets", even)));
  }
}

}  // namespace boltzlab
