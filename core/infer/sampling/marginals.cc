// The marginals of a Sampler.
#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/math.h"
#include "core/infer/sampling/sampler.h"
#include "core/infer/weights.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/energy.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// The means of some columns of numbers. Their errors follow from the spread of batches of rows.
class BatchMeans {
 public:
  explicit BatchMeans(size_t columns) : sums_(kBatches, columns), counts_(kBatches) {}

  // Counts a row, and returns the sums to add it to. A family stays in one batch.
  double* NextRow(uint32_t family) {
    ++counts_[family % kBatches];
    return sums_[family % kBatches];
  }

  Quantity Mean(size_t column) const {
    double rows = 0;
    double mean = 0;
    for (size_t b = 0; b < kBatches; ++b) rows += counts_[b], mean += sums_[b][column];
    mean /= rows;
    double squares = 0;
    for (size_t b = 0; b < kBatches; ++b) squares += Square(sums_[b][column] - counts_[b] * mean);
    return {mean, std::sqrt(squares * kBatches / (kBatches - 1)) / rows};
  }

 private:
  static constexpr size_t kBatches = 64;

  Padded<double> sums_;
  std::vector<double> counts_;
};

}  // namespace

// Each flip's gain given one state. Some units with no edge among them, those that the flips bear
// on most, are summed out, and the others keep their values.
class Sampler::Gains {
 public:
  Gains(const CompiledModel& model, const Flips& flips) : flips_(flips), kept_(model.units()) {
    std::vector<double> loads(model.units());
    for (const Flips::Cell& cell : flips.cells()) {
      for (const auto [place, weight] : cell.links) loads[place] += Square(weight);
    }
    for (const size_t unit : Descending(loads)) {
      if (loads[unit] == 0) break;
      units_.push_back(unit);
      factors_.push_back(&flips.factors()[unit * flips.cells().size()]);
      if (kept_[unit] != 0) continue;
      for (const Link& link : model.links(unit)) kept_[link.unit] = 1;
    }
  }

  const Flips& flips() const { return flips_; }

  // Whether flip k has factors, none of which magnifies a chance that single precision has lost.
  bool Covers(size_t k) const {
    const auto is_moderate = [](const Link& link) { return std::abs(link.weight) < 60; };
    const Flips::Cell& cell = flips_.cells()[k];
    return cell.strength <= Flips::kStrongest && std::ranges::all_of(cell.links, is_moderate);
  }

  // [state * flips + k]. `fields` are the LocalFields of the states, and become their sigmoids.
  std::vector<double> Of(const Kernels& kernels, BitRows states, Padded<float>& fields) const {
    Padded<float> against = fields;
    for (float& field : against.flat()) field = -field;
    for (Padded<float>* each : {&fields, &against}) ToProbabilities(kernels, states.rows, *each);
    std::vector<double> off(units_.size() * states.rows);
    std::vector<double> on(off.size());
    for (size_t entry = 0; const size_t i : units_) {
      for (size_t r = 0; r < states.rows; ++r, ++entry) {
        on[entry] = kept_[i] != 0 ? static_cast<float>(states.Get(r, i)) : fields[r][i];
        off[entry] = kept_[i] != 0 ? 1 - on[entry] : against[r][i];
      }
    }
    std::vector<double> gains(states.rows * flips_.cells().size());
    MeanProducts(kernels, {states.rows, off, on}, factors_, gains);
    return gains;
  }

 private:
  const Flips& flips_;
  std::vector<uint8_t> kept_;
  std::vector<size_t> units_;  // Those that a flip bears on.
  std::vector<const double*> factors_;
};

Marginals Sampler::Average(const Readings& readings, const Gains& gains) const {
  constexpr size_t kRowsAtOnce = 56;
  const size_t units = model_.units();
  const size_t cells = gains.flips().cells().size();
  const BitRows rows = readings.samples.rows.view();
  BatchMeans batches(units + cells);
  std::vector<double> squares(cells);
  for (size_t first = 0; first < rows.rows; first += kRowsAtOnce) {
    context_.CheckInterrupt();
    const BitRows states = rows.Slice(first, kRowsAtOnce);
    Padded<float> chances =
        LocalFields(context_, model_.couplings(), model_.float_biases(), states);
    const std::vector<double> of_states = gains.Of(context_, states, chances);
    for (size_t r = 0; r < states.rows; ++r) {
      double* sums = batches.NextRow(readings.families[first + r]);
      for (size_t i = 0; i < units; ++i) sums[i] += chances[r][i];
      for (size_t k = 0; k < cells; ++k) {
        const double gain = of_states[r * cells + k];
        sums[units + k] += gain;
        squares[k] += gain * gain;
      }
    }
  }
  // No error is below that of an event which no row has shown.
  const double least = 0.5 / readings.samples.effective;
  Marginals found{log_z(), {}, std::vector<std::optional<Quantity>>(cells)};
  for (size_t i = 0; i < units; ++i) {
    const auto [mean, error] = batches.Mean(i);
    found.means.push_back({mean, std::hypot(error, least)});
  }
  for (size_t k = 0; k < cells; ++k) {
    const auto [gain, error] = batches.Mean(units + k);
    if (gains.Covers(k) &&
        squares[k] < options_.most_moment * static_cast<double>(rows.rows) * gain * gain) {
      found.log_gains[k] = {std::log(gain), std::hypot(error / gain, least)};
    }
  }
  return found;
}

// It examines the modes of the search, and those that the flips with the most reach may open.
std::vector<uint8_t> Sampler::ModeSwitches(const Readings& readings, const Gains& gains,
                                           const Marginals& found) const {
  const Flips& flips = gains.flips();
  // For each flip, its log gain over the readings, which is infinite if they gave none, and the
  // most by which the log gain of any state could exceed that.
  std::vector<double> typical;
  std::vector<double> reaches;
  for (const Flips::Cell& cell : flips.cells()) {
    typical.push_back(found.log_gains[typical.size()].value_or(Quantity{HUGE_VAL}).value);
    reaches.push_back(-typical.back());
    for (const Link& link : cell.links) reaches.back() += std::max(cell.sign * link.weight, 0.0);
  }
  struct Candidate {
    double lower, upper;         // The bounds on ln of the mode's mass, as in Mode.
    std::optional<size_t> flip;  // If set, the mode is one of the model after this flip.
  };
  constexpr size_t kStates = 4;  // So many states stand for each candidate.
  std::vector<Candidate> candidates;
  BitMatrix states(0, model_.units());
  for (const Mode& mode : annealed_.modes.modes) {
    candidates.push_back({mode.lower + fringe_.log_factor(), mode.upper + fringe_.log_factor()});
    states.Append(fringe_.Complete(context_, mode.states.Rows(0, kStates), rng_).view());
  }
  for (size_t tried = 0; const size_t k : Descending(reaches)) {
    if (reaches[k] <= options_.safe_reach || tried++ == options_.breadth) break;
    const auto flipped = [&](double times) {
      return model_.WithBiases(flips.Flipped(model_.biases(), k, times));
    };
    const Rng rng = rng_.Fork("pushed").Fork(k);
    BitMatrix pushed = readings.samples.rows.Rows(0, 1);
    flipped(options_.push).Sweep(context_, 2, rng, pushed);
    const Mode mode = ModeAround(context_, flipped(1), pushed, 0, rng);
    candidates.push_back({mode.lower, mode.upper, k});
    states.Append(mode.states.view().Slice(0, kStates));
  }

  Padded<float> fields =
      LocalFields(context_, model_.couplings(), model_.float_biases(), states.view());
  const std::vector<double> of_states = gains.Of(context_, states.view(), fields);
  std::vector<uint8_t> switches(typical.size());
  for (size_t first = 0; const auto& [lower, upper, flip] : candidates) {
    for (size_t k = flip.value_or(0); k < flip.value_or(switches.size() - 1) + 1; ++k) {
      double gain = 0;
      for (size_t r = first; r < first + kStates; ++r)
        gain += std::log(of_states[r * switches.size() + k]) / kStates;
      const double whole = log_z().value + (flip ? gain : 0);  // On the scale of the bounds.
      const double excess = gain - typical[k];
      if (excess > options_.favoured && lower < whole - options_.rare &&
          upper + excess > whole - options_.too_light) {
        switches[k] = 1;
      }
    }
    first += kStates;
  }
  return switches;
}

// A first reading says how many rows the error takes.
Marginals Sampler::FindMarginals(const Flips& flips, double error) const {
  const Gains gains(model_, flips);
  const Readings first = Read(2 * options_.first_chains, false, rng_.Fork("first reading"));
  Marginals found = Average(first, gains);
  const std::vector<uint8_t> switches = ModeSwitches(first, gains, found);

  double worst = std::ranges::max(found.means, {}, &Quantity::error).error;
  for (size_t k = 0; k < switches.size(); ++k) {
    const std::optional<Quantity>& gain = found.log_gains[k];
    if (!gain || switches[k] != 0) continue;
    worst = std::max(worst, ChanceOf({flips.cells()[k].log_odds + gain->value, gain->error}).error);
  }
  // A row costs a few sweeps, and one more for each quarter as many cells as units.
  const double sweeps =
      4 + 4 * static_cast<double>(switches.size()) / static_cast<double>(model_.units());
  const auto count = static_cast<double>(first.samples.rows.rows());
  const double needed =
      std::min(1.2 * Square(worst / error) * count, options_.most_sweeps / sweeps);
  if (needed > 1.5 * count) {
    found = Average(Read(static_cast<size_t>(needed), false, rng_.Fork("second reading")), gains);
  }
  for (size_t k = 0; k < switches.size(); ++k) {
    if (switches[k] != 0) found.log_gains[k].reset();
  }
  return found;
}

}  // namespace boltzlab
