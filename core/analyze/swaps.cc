#include "core/analyze/swaps.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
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
  FormUnits(rows, groups, rng.Fork("order"));
  FitOdds(context, rows, own_biases);
  hub_ = Walk(observed_, rng.Fork("hub"));
}

void Swaps::FormUnits(const Observations& rows, const Groups& groups, Rng rng) {
  using Unit = std::pair<uint8_t, std::vector<size_t>>;  // With its group.
  std::map<size_t, std::vector<Unit>> by_owner;
  for (size_t g = 0; g < groups_; ++g) {
    for (size_t position = 0; const size_t r : groups.rows[g]) {
      const size_t person = groups.paired ? position++ : r;
      std::vector<Unit>& owned = by_owner[rows.clustered() ? rows.clusters[r] : person];
      if (owned.empty() || owned.back().first != g) owned.push_back({static_cast<uint8_t>(g), {}});
      owned.back().second.push_back(r);
    }
  }
  const auto add_block = [&](std::vector<Unit>& block) {
    for (auto& [group, unit] : block) {
      observed_.push_back(group);
      units_.push_back(std::move(unit));
    }
    if (!block.empty()) blocks_.push_back(units_.size());
  };
  std::vector<Unit> alone;
  for (auto& [owner, owned] : by_owner) {
    if (owned.size() > 1) {
      add_block(owned);
    } else {
      alone.push_back(std::move(owned[0]));
    }
  }
  Shuffle(alone, rng);
  add_block(alone);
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
  odds_.resize(units_.size() * groups_);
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

double Swaps::Moved(Rng rng) const {
  constexpr size_t kDraws = 16;
  double moved = 0;
  for (size_t draw = 0; draw < kDraws; ++draw) {
    for (size_t u = 0; const uint8_t group : Walk(hub_, rng.Fork(draw)))
      moved += group != observed_[u++] ? 1 : 0;
  }
  return moved / kDraws;
}

double Swaps::MovedByEvenOdds() const {
  auto moved = static_cast<double>(units_.size());
  for (size_t b = 0; b + 1 < blocks_.size(); ++b) {
    std::vector<double> sizes(groups_);
    for (size_t u = blocks_[b]; u < blocks_[b + 1]; ++u) ++sizes[observed_[u]];
    for (const double size : sizes)
      moved -= Square(size) / static_cast<double>(blocks_[b + 1] - blocks_[b]);
  }
  return moved;
}

}  // namespace boltzlab
