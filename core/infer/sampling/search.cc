#include "core/infer/sampling/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/infer/weights.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

void Invert(BitMatrix& rows) {
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t c = 0; c < rows.columns(); ++c) rows.Set(r, c, !rows.Get(r, c));
  }
}

// Calls change(r, the state of row r) for each row, and keeps what it leaves.
template <class Change>
void ChangeRows(const Context& context, const CompiledModel& model, BitMatrix& rows,
                Change change) {
  context.ForEach(rows.rows(), [&](size_t r) {
    ChainState state(model, rows.view().row(r));
    change(r, state);
    state.CopyTo(r, rows);
  });
}

// Half of them at random, and half that the model favours most over independent columns: a mode may
// have a single row. They get hidden units.
BitMatrix ChooseRows(const Context& context, const CompiledModel& model, const BitMatrix& rows,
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
  BitMatrix states(count, model.units());
  for (size_t k = 0; k < count; ++k) {
    std::ranges::copy(rows.view().row(picks[k]), states.mutable_view().row(k).begin());
  }
  if (model.hidden() == 0) return states;
  ChangeRows(context, model, states, [&](size_t k, ChainState& state) {
    Rng draws = rng.Fork(k);
    for (size_t j = model.visible(); j < model.units(); ++j) state.Redraw(j, draws);
  });
  return states;
}

// Random states, swept at each of `steps` inverse temperatures that rise by a factor to `last`.
BitMatrix Cool(const Context& context, const CompiledModel& model, const std::vector<float>& bias,
               double first, double last, size_t steps, size_t count, Rng rng) {
  BitMatrix chains = BitMatrix::Random(count, model.units(), 0.5, rng);
  std::vector<float> scaled(bias.size());
  for (size_t step = 1; step <= steps; ++step) {
    context.CheckInterrupt();
    const auto beta = static_cast<float>(
        first * std::pow(last / first, static_cast<double>(step) / static_cast<double>(steps)));
    for (size_t i = 0; i < bias.size(); ++i) scaled[i] = beta * bias[i];
    GibbsSweeps(context, model.couplings(), scaled, {2, beta}, rng.Fork(step),
                chains.mutable_view());
  }
  return chains;
}

// In +-1 coding, it is the fields that favour a wide mode while the model is hot, and so hide a
// narrow one. Without them the couplings order the units gradually, in either direction.
BitMatrix Restarts(const Context& context, const CompiledModel& model,
                   const std::vector<double>& strengths, size_t breadth, Rng rng) {
  const double hot = std::min(0.25, 2 / std::ranges::max(strengths));
  const size_t slowest = breadth / 2;
  struct Way {
    double field_share, last;
    size_t steps;
  };
  BitMatrix states(0, model.units());
  for (const auto [field_share, last, steps] :
       {Way{0, 1, 16}, {0, 3, 16}, {0, 2, 1}, {0.5, 2, 8}, {1, 1, 16}, {1, 1, 1}, {1, 3, 1}}) {
    std::vector<float> bias(model.units());
    for (size_t i = 0; i < bias.size(); ++i) {
      bias[i] = static_cast<float>(std::lerp(-model.mean_input(i), model.biases()[i], field_share));
    }
    states.Append(Cool(context, model, bias, hot, last, std::min(steps, slowest), breadth,
                       rng.Fork(states.rows()))
                      .view());
  }
  // A gate opens or shuts a mode, and is among the units with the most weight.
  const std::vector<size_t> hubs = Descending(strengths);
  for (size_t k = 0; k < std::min(hubs.size(), DivideUp(breadth, 8)); ++k) {
    for (const double sign : {-1, 1}) {
      std::vector<float> bias = model.float_biases();
      bias[hubs[k]] = static_cast<float>(sign * (strengths[hubs[k]] + 20 / hot));
      states.Append(Cool(context, model, bias, hot, 1, std::min<size_t>(4, slowest), 4,
                         rng.Fork(states.rows()))
                        .view());
    }
  }
  return states;
}

// Flips a cluster that grows from `seed` as Wolff's does, up to a random size, and lets the other
// units answer it.
void FlipCluster(const CompiledModel& model, uint32_t seed, Rng rng, ChainState& state) {
  const auto largest = static_cast<size_t>(std::pow(model.units(), rng.Uniform()));
  std::vector<uint8_t> held(model.units());
  held[seed] = 1;
  Units cluster = {seed};
  for (size_t next = 0; next < cluster.size() && cluster.size() < largest; ++next) {
    for (const auto [other, weight] : model.links(cluster[next])) {
      const bool satisfied = (state.on(other) == state.on(cluster[next])) == (weight > 0);
      if (held[other] != 0 || !satisfied || rng.Uniform() < std::exp(-std::abs(weight) / 2))
        continue;
      held[other] = 1;
      cluster.push_back(other);
    }
  }
  for (const uint32_t unit : cluster) state.Set(unit, !state.on(unit));
  for (size_t i = 0; i < held.size(); ++i) {
    if (held[i] == 0) state.Redraw(i, rng);
  }
}

// Steepest ascent, with `seed` flipped and held.
void Grow(uint32_t seed, ChainState& state) {
  const std::vector<double>& fields = state.fields();
  for (size_t next = seed, flips = 0; flips < fields.size(); ++flips) {
    state.Set(next, !state.on(next));
    double best = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
      const double gain = state.on(i) ? -fields[i] : fields[i];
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
BitMatrix GrownStates(const Context& context, const CompiledModel& model, Rng rng) {
  constexpr double kLighter = 10;
  constexpr double kExclusion = -8;
  BitMatrix vacant(1, model.units());
  std::vector<bool> grouped(model.units());
  for (const OneHotGroup& group : model.one_hot_groups()) {
    for (const auto [unit, value] : group) {
      vacant.Set(0, unit, !value);
      grouped[unit] = true;
    }
  }
  Units seeds;
  for (uint32_t i = 0; i < model.units(); ++i) {
    const auto excludes = [](const Link& link) { return link.weight <= kExclusion; };
    if (grouped[i] || std::ranges::any_of(model.links(i), excludes)) seeds.push_back(i);
  }
  Shuffle(seeds, rng);
  seeds.resize(std::min(seeds.size(), (size_t{1} << 29) / model.units() / model.units()));
  BitMatrix states(seeds.size(), model.units());
  if (seeds.empty()) return states;
  Invert(states);
  states.Append(BitMatrix(seeds.size(), model.units()).view());
  states.Append(vacant.Rows(std::vector<size_t>(seeds.size(), 0)).view());
  ChangeRows(context, model, states,
             [&](size_t r, ChainState& state) { Grow(seeds[r % seeds.size()], state); });
  const std::vector<double> log_weights = model.LogWeights(context, states.view());
  const double least = std::ranges::max(log_weights) - kLighter;
  std::vector<size_t> heavy = DistinctRows(states);
  std::erase_if(heavy, [&](size_t r) { return log_weights[r] < least; });
  return states.Rows(heavy);
}

// A hidden unit may store a pattern that nothing else leads to, and that the next sweep draws. So
// each is turned on with all the others off. For machines in which off is not the usual value, each
// also gets its rarer value while the others are at their means over the `found` states.
BitMatrix HiddenUnitsAlone(const Context& context, const CompiledModel& model,
                           const BitMatrix& found) {
  const size_t visible = model.visible();
  const size_t hidden = model.hidden();
  BitMatrix states(2 * hidden, model.units());
  if (hidden == 0) return states;
  const std::vector<double> means = found.ColumnMeans();
  std::vector<double> mean_fields = model.biases();
  for (size_t j = visible; j < means.size(); ++j) model.Spread(j, means[j], mean_fields);
  context.ForEach(hidden, [&](size_t k) {
    const size_t unit = visible + k;
    states.Set(k, unit, true);

    const size_t r = hidden + k;
    const bool on = means[unit] < 0.5;
    std::vector<double> fields = mean_fields;
    model.Spread(unit, (on ? 1 : 0) - means[unit], fields);
    for (size_t i = 0; i < visible; ++i) states.Set(r, i, fields[i] > 0);
    fields = model.Fields(states.view().row(r));
    for (size_t j = visible; j < fields.size(); ++j)
      states.Set(r, j, j == unit ? on : fields[j] > 0);
  });
  return states;
}

// The opposites of some states, and others with a cluster flipped.
BitMatrix Neighbours(const Context& context, const CompiledModel& model,
                     const std::vector<double>& strengths, const BitMatrix& states, size_t count,
                     Rng rng) {
  std::vector<size_t> picks(count);
  for (size_t& pick : picks) pick = rng.Below(states.rows());
  BitMatrix opposites = states.Rows(picks);
  Invert(opposites);
  const size_t best = Descending(model.LogWeights(context, states.view()))[0];
  std::fill_n(picks.begin(), count / 4, best);
  BitMatrix flipped = states.Rows(picks);
  const std::vector<uint32_t> seeds = DrawIndices(strengths, count, rng);
  ChangeRows(context, model, flipped, [&](size_t r, ChainState& state) {
    FlipCluster(model, seeds[r], rng.Fork(r), state);
  });
  opposites.Append(flipped.view());
  return opposites;
}

}  // namespace

Found SearchStates(const Context& context, const CompiledModel& model, const BitMatrix& known_rows,
                   const AnnealingOptions& options, Rng rng) {
  const size_t breadth = options.breadth;
  Found found{BitMatrix(0, model.units()), 0, -HUGE_VAL};
  if (known_rows.rows() > 0) {
    const BitMatrix rows = known_rows.Rows(DistinctRows(known_rows));
    const std::vector<double> log_weights = model.LogWeights(context, rows.view());
    if (!model.HasHiddenEdges()) found.log_weight = LogSumExp(log_weights);
    found.states = ChooseRows(context, model, rows, log_weights, 4 * breadth, rng.Fork("rows"));
    found.from_rows = found.states.rows();
  }
  BitMatrix plain(4, model.units());
  found.states.Append(plain.view());
  Invert(plain);
  found.states.Append(plain.view());
  BitMatrix seen = found.states;

  std::vector<double> strengths(model.units());
  for (size_t i = 0; i < strengths.size(); ++i) strengths[i] = model.strength(i);
  found.states.Append(Restarts(context, model, strengths, breadth, rng.Fork("restarts")).view());
  const BitMatrix grown = GrownStates(context, model, rng.Fork("grown"));
  found.states.Append(grown.view());
  seen.Append(grown.view());
  model.Sweep(context, options.relaxing_sweeps, rng.Fork("relax"), found.states);
  BitMatrix more =
      Neighbours(context, model, strengths, found.states, 2 * breadth, rng.Fork("moves"));
  more.Append(HiddenUnitsAlone(context, model, found.states).view());
  model.Sweep(context, options.relaxing_sweeps, rng.Fork("relax moves"), more);
  found.states.Append(more.view());

  seen.Append(found.states.view());
  found.log_weight = std::max(
      found.log_weight, LogSumExp(model.LogWeights(context, seen.Rows(DistinctRows(seen)).view())));
  return found;
}

}  // namespace boltzlab
