#include "core/infer/exact/partial_elimination.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/base/math.h"

namespace boltzlab {
namespace {

using WeightsTo = std::map<uint32_t, double>;  // Each of a unit's neighbours.

// Nothing outside `units` is a neighbour of one of them.
BoltzmannMachine MachineOf(const Units& units, size_t first_hidden,
                           const std::vector<double>& biases, const std::vector<WeightsTo>& links) {
  std::vector<Edge> edges;
  std::vector<double> weights;
  for (uint32_t a = 0; a < units.size(); ++a) {
    for (const auto& [other, weight] : links[units[a]]) {
      if (other < units[a]) continue;
      const auto b = static_cast<uint32_t>(std::ranges::lower_bound(units, other) - units.begin());
      edges.push_back({a, b});
      weights.push_back(weight);
    }
  }
  const size_t visible = std::ranges::lower_bound(units, first_hidden) - units.begin();
  const size_t hidden = visible > 0 ? units.size() - visible : 0;
  BoltzmannMachine machine(units.size() - hidden, hidden, edges);
  std::ranges::transform(units, machine.biases().begin(), [&](uint32_t i) { return biases[i]; });
  std::ranges::copy(weights, machine.weights().begin());
  return machine;
}

}  // namespace

PartialElimination::PartialElimination(const CompiledModel& model, size_t most_units)
    : core_units_(model.AllUnits()), core_(model) {
  const auto on_fringe = [&](uint32_t unit) { return model.links(unit).size() <= 2; };
  if (most_units == 0 || std::ranges::none_of(core_units_, on_fringe)) return;
  std::vector<double> biases = model.biases();
  std::vector<WeightsTo> links(model.units());
  for (const uint32_t unit : core_units_) {
    for (const auto [other, weight] : model.links(unit)) links[unit][other] = weight;
  }
  Units waiting = core_units_;
  std::vector<bool> gone(model.units());
  while (!waiting.empty() && summed_.size() < std::min(most_units, model.units() - 1)) {
    const uint32_t unit = waiting.back();
    waiting.pop_back();
    if (gone[unit] || links[unit].size() > 2) continue;
    gone[unit] = true;
    Summed& summed = summed_.emplace_back(Summed{unit, {unit, unit}});
    std::array<double, 2> weights{};
    for (size_t k = 0; const auto& [other, weight] : links[unit]) {
      summed.neighbours[k] = other;
      weights[k++] = weight;
      links[other].erase(unit);
      waiting.push_back(other);
    }
    const double bias = biases[unit];
    const std::array fields = {bias, bias + weights[0], bias + weights[1],
                               bias + weights[0] + weights[1]};
    std::array<double, 4> sums{};
    std::ranges::transform(fields, summed.chances.begin(), Sigmoid);
    std::ranges::transform(fields, sums.begin(), Softplus);
    const auto [a, b] = summed.neighbours;
    log_factor_ += sums[0];
    biases[a] += sums[1] - sums[0];
    biases[b] += sums[2] - sums[0];
    if (b != unit) links[b][a] = links[a][b] += sums[3] - sums[2] - sums[1] + sums[0];
  }
  std::erase_if(core_units_, [&](uint32_t unit) { return gone[unit]; });
  core_ = CompiledModel(MachineOf(core_units_, model.visible(), biases, links));
}

BitMatrix PartialElimination::Complete(const Context& context, const BitMatrix& core_states,
                                       Rng rng) const {
  if (summed_.empty()) return core_states;
  BitMatrix states(core_states.rows(), core_units_.size() + summed_.size());
  context.ForEach(states.rows(), [&](size_t r) {
    ForEachOne(core_states.view().row(r), [&](size_t k) { states.Set(r, core_units_[k], true); });
    Rng draws = rng.Fork(r);
    for (const auto& [unit, neighbours, chances] : std::views::reverse(summed_)) {
      const size_t state =
          (states.Get(r, neighbours[0]) ? 1 : 0) + (states.Get(r, neighbours[1]) ? 2 : 0);
      if (draws.Uniform() < chances[state]) states.Set(r, unit, true);
    }
  });
  return states;
}

}  // namespace boltzlab
