#include "core/infer/queries/lowest_states.h"

#include <algorithm>
#include <map>
#include <queue>
#include <utility>

#include "core/base/check.h"
#include "core/base/statistics.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/queries/thermodynamics.h"
#include "core/infer/sampling/sampler.h"
#include "core/infer/sampling/search.h"
#include "core/infer/weights.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

// Energies that differ by less than this share of their terms are equal but for rounding.
constexpr double kEnergyRounding = 1e-12;

// Steepest descent of the units from `first` on. Among equal flips, that of the first unit is made.
void DescendFrom(const CompiledModel& model, size_t first, ChainState& state) {
  const auto change = [&](size_t i) {
    return state.on(i) ? state.fields()[i] : -state.fields()[i];
  };
  using Flip = std::pair<double, size_t>;
  std::priority_queue<Flip, std::vector<Flip>, std::greater<>> flips;
  const auto offer = [&](size_t i) {
    if (i >= first && change(i) < -kEnergyRounding * model.strength(i)) flips.emplace(change(i), i);
  };
  for (size_t i = first; i < model.units(); ++i) offer(i);
  while (!flips.empty()) {
    const auto [offered, unit] = flips.top();
    flips.pop();
    if (offered != change(unit)) continue;
    state.Set(unit, !state.on(unit));
    for (const Link& link : model.links(unit)) offer(link.unit);
  }
}

// The local minimum of each row. Units beyond the rows' own first descend alone.
BitMatrix LocalMinima(const Context& context, const CompiledModel& model, const BitMatrix& rows) {
  BitMatrix minima(rows.rows(), model.units());
  context.ForEach(rows.rows(), [&](size_t r) {
    ChainState state(model, rows.view().row(r));
    DescendFrom(model, rows.columns(), state);
    DescendFrom(model, 0, state);
    state.CopyTo(r, minima);
  });
  return minima;
}

// A state with its energy, which decides the order.
using RankedState = std::pair<double, std::vector<uint64_t>>;

RankedState Ranked(const CompiledModel& model, std::span<const uint64_t> row) {
  return {0 - model.Exponent(row, model.Fields(row)), {row.begin(), row.end()}};
}

// The lowest distinct states that it has been offered.
class StatePool {
 public:
  StatePool(const CompiledModel& model, size_t count) : model_(model), count_(count) {}

  size_t count() const { return count_; }
  double lowest() const { return states_.begin()->first.first; }
  // What a state must be below to get in.
  double bar() const { return states_.size() < count_ ? HUGE_VAL : states_.rbegin()->first.first; }

  void Offer(const BitMatrix& rows) {
    for (size_t r = 0; r < rows.rows(); ++r) {
      states_.emplace(Ranked(model_, rows.view().row(r)), false);
      if (states_.size() > count_) states_.erase(std::prev(states_.end()));
    }
  }

  // Offers the neighbours of each state, and theirs, as long as any is lower than the bar.
  void Widen(const Context& context, double rounding) {
    for (auto next = states_.begin(); next != states_.end();) {
      context.CheckInterrupt();
      const RankedState from = next->first;
      next->second = true;
      BitMatrix row(1, model_.units());
      std::ranges::copy(from.second, row.mutable_view().data);
      std::vector<double> gains = model_.Fields(from.second);
      ForEachOne(from.second, [&](size_t i) { gains[i] = -gains[i]; });
      for (const size_t i : Descending(gains)) {
        if (from.first - gains[i] >= bar() - rounding) break;
        row.Set(0, i, !row.Get(0, i));
        Offer(row);
        row.Set(0, i, !row.Get(0, i));
      }
      next = states_.lower_bound({from.first - std::ranges::max(gains) - rounding, {}});
      if (next == states_.end() || from < next->first) next = states_.lower_bound(from);
      while (next != states_.end() && next->second) ++next;
    }
  }

  void CopyTo(LowestStates& result) const {
    result.states = BitMatrix(0, model_.units());
    for (const auto& [state, widened] : states_) {
      result.states.Append({state.second.data(), 1, model_.units()});
      result.energies.push_back(state.first);
    }
  }

 private:
  const CompiledModel& model_;
  size_t count_;
  std::map<RankedState, bool> states_;  // Whether its neighbours have been offered.
};

struct MinimizingOptions {
  double most_sweeps = 0x1p23;  // Of one chain, unless the cap on annealing is lower.
  size_t chains = 128;
  // At each step. Each run has `growth` times as many as the last.
  double sweeps = 4.5;
  double growth = 1.3;
  // Of the inverse temperature, times the standard deviation of the energy. Beyond `large` units it
  // grows so that the number of steps does not, and most of the cap goes to one chain alone.
  double step = 0.35;
  double large = 4000;
  // Hot chains forget quickly, and cold ones hardly move. Outside these multiples of the inverse
  // temperature at which the heat capacity peaked in the last run, the steps have fewer sweeps, and
  // are up to `haste` times longer.
  double ordered = 1.35;
  double stiff = 1.7;
  double haste = 4;
  // It stops once so many runs have reached the lowest energy, and so many sweeps have been made.
  size_t hits = 4;
  double least_sweeps = 0x1p20;
};

struct ColdRun {
  double energy = 0;
  double sweeps = 0;
  double peak_beta = HUGE_VAL;  // Of the heat capacity.
};

// Population annealing (Wang, Machta and Katzgraber, 2015) until most chains have the same energy.
// The steps follow the spread of the energies, so no scale is assumed. `model` is the pool's, at
// the temperature `scale`.
ColdRun CoolToTheGround(const Context& context, const CompiledModel& model, double scale,
                        const MinimizingOptions& options, double peak_beta, Rng rng, Stage& stage,
                        StatePool& pool) {
  constexpr double kColdest = 1e6;  // Beyond it, single precision decides.
  BitMatrix chains = BitMatrix::Random(options.chains, model.units(), 0.5, rng);
  BitMatrix best;
  ColdRun run;
  std::vector<float> bias(model.units());
  for (double beta = 0, peak = 0, best_exponent = -HUGE_VAL;;) {
    const std::vector<double> exponents = model.LogWeights(context, chains.view());
    std::vector<size_t> order = Descending(exponents);
    const double top = exponents[order[0]];
    const double slack = 1e-6 * (1 + std::abs(top));
    const bool frozen = beta > 0 && top - exponents[order[order.size() / 2]] <= slack;
    if (top > best_exponent) best_exponent = top, best = chains.Rows(order[0], order[0] + 1);
    order.resize(std::min(order.size(), pool.count() - 1));
    std::erase_if(order, [&](size_t r) { return -(exponents[r] + slack) * scale > pool.bar(); });
    pool.Offer(chains.Rows(order));
    const double sd = MomentsOf(exponents).sd;
    if (frozen || sd == 0 || beta > kColdest) break;
    if (beta * sd > peak) peak = beta * sd, run.peak_beta = beta;

    const double chill = beta / peak_beta;
    const double care = chill < options.ordered
                            ? Square(chill / options.ordered)
                            : std::clamp(Square(options.stiff / chill), 1 / options.haste, 1.0);
    const double step = options.step / sd / std::max(care, 1 / options.haste);
    const size_t sweeps = 1 + static_cast<size_t>(care * options.sweeps);
    // The rule of Metropolis does not mix units that are still hot, so some steps keep to Gibbs's.
    const bool metropolis = chill > 1 && rng.Below(8) > 0;
    beta += step;
    chains = Resample(chains, SharesOf(exponents, step), chains.rows(), Rng(rng()));
    for (size_t i = 0; i < bias.size(); ++i) bias[i] = static_cast<float>(beta * model.biases()[i]);
    GibbsSweeps(context, model.couplings(), bias, {sweeps, static_cast<float>(beta), metropolis},
                Rng(rng()), chains.mutable_view());
    run.sweeps += static_cast<double>((sweeps + 1) * chains.rows());
    stage.Advance(static_cast<double>((sweeps + 1) * chains.rows()));
  }
  best = LocalMinima(context, model, best);
  pool.Offer(best);
  run.energy = scale * Ranked(model, best.view().row(0)).first;
  return run;
}

// In a large model, a population spends the cap on a few short runs, and one long chain gets lower.
BitMatrix CoolOneChain(const Context& context, const BoltzmannMachine& machine, double peak_beta,
                       double sweeps, Rng rng) {
  constexpr int kSteps = 32;
  BitMatrix chain = BitMatrix::Random(1, machine.units(), 0.5, rng);
  for (int step = 0; step < kSteps; ++step) {
    context.CheckInterrupt();
    const CompiledModel model(AtTemperature(machine, (1 - 1.0 * step / kSteps) / peak_beta));
    CachedSweeps(context, model.couplings(), model.float_biases(),
                 static_cast<size_t>(sweeps / kSteps), rng.Fork(step), chain.mutable_view());
  }
  return chain;
}

void AnnealToLowest(const Context& context, const BoltzmannMachine& machine,
                    const InferOptions& asked, Rng rng, double target, StatePool& pool,
                    LowestStates& result) {
  double scale = 0;
  double rounding = 0;
  for (const double parameter : machine.parameters()) {
    scale = std::max(scale, std::abs(parameter));
    rounding += kEnergyRounding * std::abs(parameter);
  }
  if (scale == 0) scale = 1;
  const BoltzmannMachine scaled = AtTemperature(machine, scale);
  const CompiledModel model(scaled);
  const AnnealingOptions annealing = AnnealingOptions::For(model, asked);
  MinimizingOptions options;
  const double largeness = std::max(1.0, static_cast<double>(model.units()) / options.large);
  options.step *= std::sqrt(largeness);
  const double cap = std::min(
      annealing.most_sweeps, asked.most_sweeps > 0 ? HUGE_VAL : asked.effort * options.most_sweeps);
  Stage stage(context, "annealing", cap);
  std::vector<double> energies;
  const auto hits = [&]() -> size_t {
    return std::ranges::count_if(energies, [&](double e) { return e <= pool.lowest() + rounding; });
  };
  ColdRun run;
  for (double spent = 0; spent + run.sweeps <= cap / largeness;) {
    // A run that would leave too little for another takes all that is left.
    const double room = (cap / largeness - spent) / run.sweeps;
    options.sweeps *= energies.size() > 1 && room < 3 * options.growth ? room : options.growth;
    options.sweeps = std::min(options.sweeps, cap / static_cast<double>(options.chains));
    run = CoolToTheGround(context, model, scale, options, run.peak_beta, rng.Fork(energies.size()),
                          stage, pool);
    energies.push_back(run.energy);
    spent += run.sweeps;
    const bool agreed = hits() >= options.hits && spent >= asked.effort * options.least_sweeps;
    if (std::isfinite(target) ? pool.lowest() <= target + rounding : agreed) break;
    if (run.sweeps == 0) break;  // All states have the same energy.
  }
  if (pool.lowest() > target + rounding && std::isfinite(run.peak_beta)) {
    if (largeness > 1 && hits() < options.hits) {
      // Its sweeps take about four times as long.
      const BitMatrix end =
          LocalMinima(context, model,
                      CoolOneChain(context, scaled, run.peak_beta, (cap - cap / largeness) / 4,
                                   rng.Fork("alone")));
      pool.Offer(end);
      energies.push_back(scale * Ranked(model, end.view().row(0)).first);
    }
    // Cooling passes by a narrow valley, to which the search for modes may lead.
    const BitMatrix found =
        SearchStates(context, CompiledModel(AtTemperature(scaled, 0.5 / run.peak_beta)),
                     KnownRowsOf(asked.known_rows, model.AllUnits()), annealing, rng.Fork("search"))
            .states;
    std::vector<size_t> order = Descending(model.LogWeights(context, found.view()));
    order.resize(annealing.breadth / 4);
    pool.Offer(LocalMinima(context, model, found.Rows(order)));
  }
  pool.Widen(context, rounding);
  result.runs = energies.size();
  result.hits = hits();
}

}  // namespace

LowestStates FindLowestStates(const Context& context, const BoltzmannMachine& machine, size_t count,
                              const InferOptions& options, Rng rng, double target) {
  Require(count > 0, "FindLowestStates: no states were asked for");
  Require(machine.schema().binary(), "inference needs binary variables");
  const bool demanded = options.method == MethodChoice::kExact;
  std::optional<JunctionTree> tree;
  if (options.method != MethodChoice::kAnnealing) {
    tree = JunctionTree::Plan(machine, demanded ? kDemandedPasses : options.passes);
  }
  if (demanded && !tree) ExactPlan::Refuse(machine);
  const CompiledModel model(machine);
  StatePool pool(model, count);
  LowestStates result{.exact = tree.has_value()};
  if (tree) {
    pool.Offer(tree->MostProbable(context, machine.parameters(), count));
  } else {
    AnnealToLowest(context, machine, options, rng, target, pool, result);
  }
  pool.CopyTo(result);
  return result;
}

Basins FindBasins(const Context& context, const BoltzmannMachine& machine,
                  const Observations& data) {
  Require(data.columns() == machine.visible(), "FindBasins: rows of {} for {} visible units",
          data.columns(), machine.visible());
  const CompiledModel model(machine);
  const BitMatrix ends = LocalMinima(context, model, data.values);
  std::map<RankedState, std::pair<size_t, double>> found;
  for (size_t r = 0; const double share : RowShares(data)) {
    Require(data.MissingIn(r) == 0, "FindBasins: row {} has missing cells", r);
    auto& [rows, total] = found[Ranked(model, ends.view().row(r++))];
    ++rows;
    total += share;
  }
  Basins basins{BitMatrix(0, model.units())};
  for (const auto& [state, basin] : found) {
    basins.minima.Append({state.second.data(), 1, model.units()});
    basins.energies.push_back(state.first);
    basins.rows.push_back(basin.first);
    basins.shares.push_back(basin.second);
  }
  return basins;
}

}  // namespace boltzlab
