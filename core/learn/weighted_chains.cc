#include "core/learn/weighted_chains.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/math.h"
#include "core/infer/sampling/search.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/products.h"

namespace boltzlab {
namespace {

// ln of the density at each state of an equal mixture of products, each a row of `logits`.
std::vector<double> LogMixtureDensities(const Kernels& kernels, const Padded<float>& logits,
                                        BitRows states) {
  constexpr double kNegligible = 12;  // Nats below the largest term.
  const size_t components = logits.rows();
  std::vector<double> log_norms(components, std::log(static_cast<double>(components)));
  AddSoftplusSums(kernels, logits, log_norms);
  Padded<float> exponents(states.rows, components);
  for (size_t k = 0; k < components; ++k) exponents[0][k] = static_cast<float>(-log_norms[k]);
  for (size_t r = 1; r < states.rows; ++r) std::copy_n(exponents[0], components, exponents[r]);
  AddInputsBack(kernels, states, logits, exponents);
  std::vector<double> log_densities;
  for (size_t r = 0; r < states.rows; ++r) {
    const std::span<const float> terms(exponents[r], components);
    const float largest = std::ranges::max(terms);
    double sum = 0;
    for (const float term : terms) {
      if (largest - term < kNegligible) sum += std::exp(term - largest);
    }
    log_densities.push_back(largest + std::log(sum));
  }
  return log_densities;
}

}  // namespace

WeightedChains::WeightedChains(SplitMachine& model, std::span<const double> biases,
                               const BitMatrix& rows, size_t count, Rng rng,
                               const WeightedChainOptions& options)
    : model_(model),
      rows_(rows),
      options_(options),
      rng_(rng),
      independent_(SmoothedMeans(rows)),
      chains_{BitMatrix(count, model.sampled())},
      log_masses_(count),
      shares_(count, 1 / static_cast<double>(count)),
      scouts_{BitMatrix(DivideUp(count, options.chains_for_each_scout), model.sampled())} {
  std::vector<double> surprises(rows.rows());
  for (size_t r = 0; r < rows.rows(); ++r)
    surprises[r] = -independent_.LogProbability(rows.view().row(r));
  oddest_ = Descending(surprises);
  for (size_t scout = 0; scout < scouts_.states.rows(); ++scout) RestartScout(scout);

  std::vector<double> parameters(model.parameters());
  std::ranges::copy(biases, parameters.begin());
  model.SetParameters(parameters);
  double log_z = 0;
  for (const double bias : biases) log_z += Softplus(bias);
  log_weights_.assign(count, log_z);
  model.InferSummed(chains_, &rng_);
  Sweep(1);
}

double WeightedChains::log_z() const {
  return LogSumExp(log_weights_) - std::log(static_cast<double>(log_weights_.size()));
}

double WeightedChains::Advance(size_t sweeps) {
  const size_t count = log_weights_.size();
  const std::vector<double> before = log_masses_;
  model_.FindLogMasses(chains_, log_masses_);
  double mean = 0;
  double square = 0;
  for (size_t r = 0; r < count; ++r) {
    const double change = log_masses_[r] - before[r];
    log_weights_[r] += change;
    mean += shares_[r] * change;
    square += shares_[r] * Square(change);
  }
  shares_ = SharesOf(log_weights_);
  if (++steps_unresampled_ == options_.most_steps_unresampled ||
      EffectiveSize(shares_) < options_.least_effective_share * effective_) {
    ResampleWithNewcomers();
    model_.InferSummed(chains_, &rng_);
  } else {
    model_.ActivateSummed(chains_, &rng_);
  }
  // A step of training lowers the masses of the very states that it was given. So the sample is
  // taken before the sweep, and the next weights after it.
  DrawSample();
  Sweep(sweeps);
  return std::sqrt(std::max(0.0, square - Square(mean)));
}

void WeightedChains::AnnealTo(const Context& context, std::span<const double> parameters,
                              size_t steps) {
  std::vector<double> between(parameters.size());
  model_.Gather(model_.parts(), between);
  for (size_t left = steps; left > 0; --left) {
    context.CheckInterrupt();
    for (size_t k = 0; k < between.size(); ++k)
      between[k] += (parameters[k] - between[k]) / static_cast<double>(left);
    model_.SetParameters(between);
    Advance();
  }
}

void WeightedChains::Explore(const Context& context, const BoltzmannMachine& machine) {
  const Found found = SearchStates(context, CompiledModel(machine), {},
                                   {.breadth = options_.search_breadth}, Rng(rng_()));
  explored_ = model_.SampledOf(found.states);
}

void WeightedChains::Rest(size_t sweeps) {
  ResampleWithNewcomers();
  model_.InferSummed(chains_, &rng_);
  Sweep(sweeps);
}

// The summed units have been drawn for the first one.
void WeightedChains::Sweep(size_t sweeps) {
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
    if (sweep > 0) model_.InferSummed(chains_, &rng_);
    model_.SweepSampled(chains_, rng_);
  }
  model_.FindLogMasses(chains_, log_masses_);
}

void WeightedChains::Replace(BitMatrix states) {
  chains_.states = std::move(states);
  log_weights_.assign(log_weights_.size(), log_z());
  shares_ = SharesOf(log_weights_);
  model_.FindLogMasses(chains_, log_masses_);
}

void WeightedChains::DrawSample() {
  const std::vector<size_t> picks = Resample(shares_, shares_.size(), Rng(rng_()));
  sample_.states = chains_.states.Rows(picks);
  if (sample_.means.rows() == 0) sample_.means = chains_.means;
  for (size_t r = 0; r < sample_.means.rows(); ++r)
    std::copy_n(chains_.means[picks[r]], chains_.means.stride(), sample_.means[r]);
}

// Odd rows pull up the modes that chains are least likely to find. So every second scout starts
// from a row whose rank among them has a uniform logarithm.
void WeightedChains::RestartScout(size_t scout) {
  const double odd_rank = std::pow(static_cast<double>(oddest_.size()), rng_.Uniform()) - 1;
  const size_t rank = scout % 2 == 0 ? rng_.Below(oddest_.size()) : static_cast<size_t>(odd_rank);
  const MutableBitRows states = scouts_.states.mutable_view();
  const bool explored = explored_.rows() > 0 && rng_.Uniform() < options_.explored_share;
  std::ranges::copy(explored ? explored_.view().row(rng_.Below(explored_.rows()))
                             : rows_.view().row(oddest_[rank]),
                    states.row(scout).begin());
  if (rng_.Uniform() >= options_.scrambled_share) return;
  for (size_t left = rng_.Below(2 * states.columns); left > 0; --left)
    states.Set(scout, rng_.Below(states.columns), rng_.Below(2) == 0);
}

void WeightedChains::ResampleWithNewcomers() {
  const size_t count = log_weights_.size();
  const size_t scouts = scouts_.states.rows();
  model_.InferSummed(scouts_, &rng_);
  model_.SweepSampled(scouts_, rng_);
  model_.InferSummed(scouts_, &rng_);
  model_.FindFields(scouts_);
  SampleLayer(model_.kernels(), nullptr, Rng(rng_()), scouts_.fields,
              scouts_.states.mutable_view());
  chains_.states.Append(scouts_.states.view());
  const std::vector<double> log_densities =
      LogMixtureDensities(model_.kernels(), scouts_.fields, chains_.states.view());
  log_masses_.resize(count + scouts);
  model_.FindLogMasses(scouts_, std::span(log_masses_).last(scouts));

  // Where the model has the density p and the mixture q, the newcomers stand for the share
  // q / (p + t q) of the mass, and the chains for the rest. A newcomer's importance weight p / q
  // times that share is p / (p + t q).
  const double log_z_before = log_z();
  const double log_count = std::log(static_cast<double>(count));
  const double log_scouts = std::log(static_cast<double>(scouts));
  const double trust = std::log(options_.trust);
  log_weights_.resize(count + scouts, log_z_before + log_count - log_scouts);
  for (size_t r = 0; r < count + scouts; ++r) {
    const double log_ratio = log_masses_[r] - log_z_before - log_densities[r];
    log_weights_[r] += r < count ? std::log1p(-Sigmoid(trust - log_ratio) / options_.trust)
                                 : -Softplus(trust - log_ratio);
    // A scout stays for as long as it shows more mass than all the chains have accounted for.
    if (r >= count && log_ratio < log_scouts && rng_.Uniform() >= options_.scout_survival)
      RestartScout(r - count);
  }
  ResampleByStrata(count);
  log_masses_.resize(count);
  steps_unresampled_ = 0;
}

void WeightedChains::ResampleByStrata(size_t count) {
  const std::vector<double> shares = SharesOf(log_weights_);
  std::vector<size_t> strata;
  std::vector<double> masses;
  for (size_t r = 0; r < shares.size(); ++r) {
    strata.push_back(std::lround(std::sqrt(-independent_.LogProbability(states().view().row(r)))));
    masses.resize(std::max(masses.size(), strata[r] + 1));
    masses[strata[r]] += shares[r];
  }
  double filled = 0;
  for (const double mass : masses) filled += mass / (mass + options_.least_mass);
  // In the order of the strata, systematic resampling gives each its due number, to within one.
  std::vector<size_t> order = Indices(shares.size());
  std::ranges::stable_sort(order, {}, [&](size_t r) { return strata[r]; });
  std::vector<double> chances;
  for (const size_t r : order) {
    const double even = 1 / (filled * (masses[strata[r]] + options_.least_mass));
    chances.push_back(shares[r] * std::lerp(1.0, even, options_.spread_share));
  }
  std::vector<size_t> picks = Resample(chances, count, Rng(rng_()));
  std::vector<double> copies(masses.size());
  for (size_t& pick : picks) {
    pick = order[pick];
    ++copies[strata[pick]];
  }
  const double log_total = LogSumExp(log_weights_);
  log_weights_.clear();
  for (const size_t r : picks)
    log_weights_.push_back(std::log(masses[strata[r]] / copies[strata[r]]));
  const double shift = log_total - LogSumExp(log_weights_);
  for (double& log_weight : log_weights_) log_weight += shift;
  shares_ = SharesOf(log_weights_);
  effective_ = EffectiveSize(shares_);
  chains_.states = chains_.states.Rows(picks);
}

}  // namespace boltzlab
