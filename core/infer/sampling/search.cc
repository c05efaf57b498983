#include "core/infer/sampling/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/infer/weights.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

constexpr size_t kRelaxingSweeps = 16;

void Invert(BitMatrix& rows) {
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t c = 0; c < rows.columns(); ++c) rows.Set(r, c, !rows.Get(r, c));
  }
}

// Draws each unit that is not held, once, in row `r`.
void Redraw(const Network& network, const std::vector<uint8_t>& held, size_t r, Rng& rng,
            BitMatrix& rows) {
  std::vector<double> fields = network.Fields(rows.view().row(r));
  for (size_t i = 0; i < held.size(); ++i) {
    if (held[i] != 0) continue;
    const bool on = rng.Uniform() < Sigmoid(fields[i]);
    if (on != rows.Get(r, i)) network.Spread(i, on ? 1 : -1, fields);
    rows.Set(r, i, on);
  }
}

// Half of them at random, and half that the model favours most over independent columns: a mode may
// have a single row. They get hidden units.
BitMatrix ChooseRows(const Context& context, const Target& target, const BitMatrix& rows,
                     std::vector<double> log_weights, size_t count, Rng rng) {
  const ProductDistribution independent(SmoothedMeans(rows));
  for (size_t r = 0; r < rows.rows(); ++r) {
    log_weights[r] -= independent.LogProbability(rows.view().row(r));
  }
  std::vector<size_t> picks = Descending(log_weights);
  count = std::min(count, picks.size());
  for (size_t k = count / 2; k < count; ++k) {
    std::swap(picks[k], picks[k + rng.Below(picks.size() - k)]);
  }
  BitMatrix states(count, target.units());
  std::vector<uint8_t> held(target.units());
  std::fill_n(held.begin(), rows.columns(), 1);
  context.ForEach(count, [&](size_t k) {
    std::ranges::copy(rows.view().row(picks[k]), states.mutable_view().row(k).begin());
    Rng draws = rng.Fork(k);
    if (target.machine.hidden() > 0) Redraw(target.network, held, k, draws, states);
  });
  return states;
}

// Random states, swept at each of `steps` inverse temperatures that rise by a factor to `last`.
BitMatrix Cool(const Context& context, const Target& target, const std::vector<float>& bias,
               double first, double last, size_t steps, size_t count, Rng rng) {
  BitMatrix chains = BitMatrix::Random(count, target.units(), 0.5, rng);
  std::vector<float> scaled(bias.size());
  for (size_t step = 1; step <= steps; ++step) {
    context.CheckInterrupt();
    const auto beta = static_cast<float>(
        first * std::pow(last / first, static_cast<double>(step) / static_cast<double>(steps)));
    for (size_t i = 0; i < bias.size(); ++i) scaled[i] = beta * bias[i];
    GibbsSweeps(context, target.couplings, scaled, {2, beta}, rng.Fork(step),
                chains.mutable_view());
  }
  return chains;
}

// In +-1 coding, it is the fields that favour a wide mode while the model is hot, and so hide a
// narrow one. Without them the couplings order the units gradually, in either direction.
BitMatrix Restarts(const Context& context, const Target& target, const std::vector<double>& pulls,
                   size_t breadth, Rng rng) {
  const double hot = std::min(0.25, 2 / std::ranges::max(pulls));
  struct Way {
    double field_share, last;
    size_t steps;
  };
  BitMatrix states(0, target.units());
  for (const auto [field_share, last, steps] :
       {Way{0, 1, 16}, {0, 3, 16}, {0, 2, 1}, {0.5, 2, 8}, {1, 1, 16}, {1, 1, 1}, {1, 3, 1}}) {
    std::vector<float> bias(target.units());
    for (size_t i = 0; i < bias.size(); ++i) {
      double centre = 0;
      for (const Network::Link& link : target.network.links(i)) centre -= link.weight / 2;
      bias[i] = static_cast<float>(centre + field_share * (target.bias[i] - centre));
    }
    states.Append(
        Cool(context, target, bias, hot, last, steps, breadth, rng.Fork(states.rows())).view());
  }
  // A gate opens or shuts a mode, and is among the units with the most weight.
  const std::vector<size_t> hubs = Descending(pulls);
  for (size_t k = 0; k < std::min(hubs.size(), breadth / 8); ++k) {
    for (const double sign : {-1, 1}) {
      std::vector<float> bias = target.bias;
      bias[hubs[k]] = static_cast<float>(sign * (pulls[hubs[k]] + 20 / hot));
      states.Append(Cool(context, target, bias, hot, 1, 4, 4, rng.Fork(states.rows())).view());
    }
  }
  return states;
}

// Flips a cluster that grows from `seed` as Wolff's does, up to a random size, and lets the other
// units answer it.
void FlipCluster(const Network& network, uint32_t seed, size_t r, Rng rng, BitMatrix& rows) {
  const double largest = std::pow(static_cast<double>(rows.columns()), rng.Uniform());
  std::vector<uint8_t> held(rows.columns());
  held[seed] = 1;
  Units cluster = {seed};
  for (size_t next = 0; next < cluster.size() && static_cast<double>(cluster.size() + 1) <= largest;
       ++next) {
    for (const auto [other, weight] : network.links(cluster[next])) {
      const bool satisfied = (rows.Get(r, other) == rows.Get(r, cluster[next])) == (weight > 0);
      if (held[other] != 0 || !satisfied || rng.Uniform() < std::exp(-std::abs(weight) / 2))
        continue;
      held[other] = 1;
      cluster.push_back(other);
    }
  }
  for (const uint32_t unit : cluster) rows.Set(r, unit, !rows.Get(r, unit));
  Redraw(network, held, r, rng, rows);
}

// Steepest ascent from row `r`, with `seed` flipped and held.
void Grow(const Network& network, uint32_t seed, size_t r, BitMatrix& rows) {
  std::vector<double> fields = network.Fields(rows.view().row(r));
  for (size_t next = seed, flips = 0; flips < rows.columns(); ++flips) {
    const bool on = !rows.Get(r, next);
    rows.Set(r, next, on);
    network.Spread(next, on ? 1 : -1, fields);
    double best = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
      const double gain = rows.Get(r, i) ? -fields[i] : fields[i];
      if (i == seed || gain <= best) continue;
      best = gain;
      next = i;
    }
    if (best == 0) return;
  }
}

// Where units exclude each other, as in a one-hot group, cooling freezes each group's choice long
// before weaker weights can align the groups. So a state is grown from each such unit in turn, from
// all zeros, all ones and the state in which no group has a level. Returns those that are about as
// heavy as the heaviest.
BitMatrix GrownStates(const Context& context, const Target& target, Rng rng) {
  constexpr double kLighter = 10;
  constexpr double kExclusion = -8;
  BitMatrix vacant(1, target.units());
  std::vector<bool> grouped(target.units());
  for (const Levels& group : target.groups) {
    for (const auto [unit, value] : group) {
      vacant.Set(0, unit, !value);
      grouped[unit] = true;
    }
  }
  Units seeds;
  for (uint32_t i = 0; i < target.units(); ++i) {
    const auto excludes = [](const Network::Link& link) { return link.weight <= kExclusion; };
    if (grouped[i] || std::ranges::any_of(target.network.links(i), excludes)) seeds.push_back(i);
  }
  Shuffle(seeds, rng);
  seeds.resize(std::min(seeds.size(), (size_t{1} << 29) / target.units() / target.units()));
  BitMatrix states(seeds.size(), target.units());
  if (seeds.empty()) return states;
  Invert(states);
  states.Append(BitMatrix(seeds.size(), target.units()).view());
  states.Append(vacant.Rows(std::vector<size_t>(seeds.size(), 0)).view());
  context.ForEach(states.rows(),
                  [&](size_t r) { Grow(target.network, seeds[r % seeds.size()], r, states); });
  const std::vector<double> log_weights = target.LogWeights(context, states);
  const double least = std::ranges::max(log_weights) - kLighter;
  std::vector<size_t> heavy = DistinctRows(states);
  std::erase_if(heavy, [&](size_t r) { return log_weights[r] < least; });
  return states.Rows(heavy);
}

// A hidden unit may store a pattern that nothing else leads to, and that the next sweep draws. So
// each is turned on with all the others off. For machines in which off is not the usual value, each
// also gets its rarer value while the others are at their means over the `found` states.
BitMatrix HiddenUnitsAlone(const Context& context, const Target& target, const BitMatrix& found) {
  const Network& network = target.network;
  const size_t visible = network.visible();
  const size_t hidden = target.machine.hidden();
  BitMatrix states(2 * hidden, target.units());
  if (hidden == 0) return states;
  const std::vector<double> means = found.ColumnMeans();
  std::vector<double> mean_fields = network.biases();
  for (size_t j = visible; j < means.size(); ++j) network.Spread(j, means[j], mean_fields);
  context.ForEach(hidden, [&](size_t k) {
    const size_t unit = visible + k;
    states.Set(k, unit, true);

    const size_t r = hidden + k;
    const bool on = means[unit] < 0.5;
    std::vector<double> fields = mean_fields;
    network.Spread(unit, (on ? 1 : 0) - means[unit], fields);
    for (size_t i = 0; i < visible; ++i) states.Set(r, i, fields[i] > 0);
    fields = network.Fields(states.view().row(r));
    for (size_t j = visible; j < fields.size(); ++j)
      states.Set(r, j, j == unit ? on : fields[j] > 0);
  });
  return states;
}

// The opposites of some states, and others with a cluster flipped.
BitMatrix Neighbours(const Context& context, const Target& target, const std::vector<double>& pulls,
                     const BitMatrix& states, size_t count, Rng rng) {
  std::vector<size_t> picks(count);
  for (size_t& pick : picks) pick = rng.Below(states.rows());
  BitMatrix opposites = states.Rows(picks);
  Invert(opposites);
  const size_t best = Descending(target.LogWeights(context, states))[0];
  std::fill_n(picks.begin(), count / 4, best);
  BitMatrix flipped = states.Rows(picks);
  const std::vector<uint32_t> seeds = DrawIndices(pulls, count, rng);
  context.ForEach(
      count, [&](size_t r) { FlipCluster(target.network, seeds[r], r, rng.Fork(r), flipped); });
  opposites.Append(flipped.view());
  return opposites;
}

}  // namespace

Found SearchStates(const Context& context, const Target& target, const BitMatrix& known_rows,
                   size_t breadth, Rng rng) {
  Found found{BitMatrix(0, target.units()), 0, -HUGE_VAL};
  if (known_rows.rows() > 0) {
    const BitMatrix rows = known_rows.Rows(DistinctRows(known_rows));
    const std::vector<double> log_weights = target.LogWeights(context, rows);
    if (!target.machine.HasHiddenEdges()) found.log_weight = LogSumExp(log_weights);
    found.states = ChooseRows(context, target, rows, log_weights, 4 * breadth, rng.Fork("rows"));
    found.from_rows = found.states.rows();
  }
  BitMatrix plain(4, target.units());
  found.states.Append(plain.view());
  Invert(plain);
  found.states.Append(plain.view());
  BitMatrix seen = found.states;

  std::vector<double> pulls(target.units());  // Each unit's absolute weights.
  for (size_t i = 0; i < pulls.size(); ++i) {
    for (const Network::Link& link : target.network.links(i)) pulls[i] += std::abs(link.weight);
  }
  found.states.Append(Restarts(context, target, pulls, breadth, rng.Fork("restarts")).view());
  const BitMatrix grown = GrownStates(context, target, rng.Fork("grown"));
  found.states.Append(grown.view());
  seen.Append(grown.view());
  target.Sweep(context, kRelaxingSweeps, rng.Fork("relax"), found.states);
  BitMatrix more = Neighbours(context, target, pulls, found.states, 2 * breadth, rng.Fork("moves"));
  more.Append(HiddenUnitsAlone(context, target, found.states).view());
  target.Sweep(context, kRelaxingSweeps, rng.Fork("relax moves"), more);
  found.states.Append(more.view());

  seen.Append(found.states.view());
  found.log_weight = std::max(found.log_weight,
                              LogSumExp(target.LogWeights(context, seen.Rows(DistinctRows(seen)))));
  return found;
}

}  // namespace boltzlab
