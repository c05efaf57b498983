#include "core/infer/queries/thermodynamics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/conditioned_model.h"
#include "core/infer/sampling/base_distribution.h"
#include "core/infer/sampling/population.h"
#include "core/infer/sampling/reverse_check.h"
#include "core/infer/sampling/search.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// `exponent` is the mean of -energy / temperature.
Thermodynamics FromExponent(double temperature, const LogZEstimate& log_z, Quantity exponent,
                            Quantity variance) {
  return {temperature,
          log_z,
          {0 - temperature * exponent.value, temperature * exponent.error},
          variance,
          {std::max(log_z.value - exponent.value, 0.0), std::hypot(log_z.error, exponent.error)}};
}

// The exponent's mean and variance are the derivatives of ln Z by a factor on all parameters. They
// come from five points, which move closer where a sharp transition bends the curve among them.
Thermodynamics Differentiate(const Context& context, const BoltzmannMachine& machine,
                             const ExactPlan& plan, double temperature) {
  constexpr double kFirstStep = 2e-3;
  constexpr double kMostBend = 1e-3;  // The relative error is about its square.
  const LogZEstimate log_z = plan.LogZ(context, AtTemperature(machine, temperature));
  double size = static_cast<double>(machine.units());  // Of the sums that are rounded.
  for (const double parameter : machine.parameters()) size += std::abs(parameter) / temperature;
  for (double step = kFirstStep;; step /= 4) {
    std::array<double, 2> slopes{};
    std::array<double, 2> curvatures{};
    for (size_t k = 0; k < 2; ++k) {
      const double h = step * static_cast<double>(k + 1);
      const double up = plan.LogZ(context, AtTemperature(machine, temperature / (1 + h))).value;
      const double down = plan.LogZ(context, AtTemperature(machine, temperature / (1 - h))).value;
      slopes[k] = (up - down) / (2 * h);
      curvatures[k] = ((up - log_z.value) + (down - log_z.value)) / Square(h);
    }
    const double rounding = 1e-15 * size / Square(step);
    if (std::abs(curvatures[0] - curvatures[1]) >
        kMostBend * std::abs(curvatures[0]) + 100 * rounding)
      continue;
    const double variance = (4 * curvatures[0] - curvatures[1]) / 3;
    return FromExponent(temperature, log_z, {(4 * slopes[0] - slopes[1]) / 3},
                        {variance > rounding ? variance : 0});
  }
}

// From `readings` of the exponents of chains with these shares. Chains of different families count
// as independent, but for a factor on the errors.
Thermodynamics FromReadings(double temperature, const LogZEstimate& log_z,
                            const std::vector<std::vector<double>>& readings,
                            std::span<const double> shares, std::span<const uint32_t> families,
                            double factor) {
  const auto count = static_cast<double>(readings.size());
  const auto average = [&](const auto& of, double least_error) {
    std::vector<double> values(shares.size());
    for (const std::vector<double>& reading : readings) {
      for (size_t r = 0; r < values.size(); ++r) values[r] += of(reading[r]) / count;
    }
    const double mean = std::inner_product(values.begin(), values.end(), shares.begin(), 0.0);
    std::vector<double> pulls(values.size());
    for (size_t r = 0; r < values.size(); ++r) pulls[families[r]] += shares[r] * (values[r] - mean);
    return Quantity{mean, std::hypot(factor / std::sqrt(EffectiveSize(pulls)), least_error)};
  };
  // An excitation that comes up once among n readings lies ln n higher, and may have been missed.
  const double seen = 2 + EffectiveSize(shares) * std::sqrt(count) / Square(factor);
  const Quantity mean =
      average(std::identity(), std::log(seen) / seen + 1e-6 * std::abs(log_z.value));
  return FromExponent(
      temperature, log_z, mean,
      average([&](double x) { return Square(x - mean.value); }, Square(std::log(seen)) / seen));
}

// Population annealing from the uniform distribution, whose way leads through every temperature.
// Chains that are heated from the coldest check it: typical ones, and those that a search finds.
class Cooling {
 public:
  // The `temperatures` fall.
  Cooling(const Context& context, const BoltzmannMachine& machine,
          std::span<const double> temperatures, const InferOptions& asked, Rng rng)
      : context_(context),
        temperatures_(temperatures),
        model_(AtTemperature(machine, temperatures.back())),
        options_(AnnealingOptions::For(model_, asked)),
        rng_(rng),
        schedule_{.base = BaseDistribution(std::vector(model_.units(), 0.5))
                              .Mixtures(model_.one_hot_groups()),
                  .resample_below = options_.resample_below} {
    const BitMatrix found =
        SearchStates(context, model_, asked.known_rows != nullptr ? *asked.known_rows : BitMatrix(),
                     options_, rng.Fork("search"))
            .states;
    probes_ = found.Rows(DistinctRows(found));
    probes_ = probes_.Rows(Descending(model_.LogWeights(context, probes_.view())));
    const BitMatrix heaviest = probes_.Rows(0, std::min(probes_.rows(), options_.breadth));
    probes_ = SpacedRows(probes_, options_.breadth);
    probes_.Append(heaviest.view());
  }

  std::vector<Thermodynamics> Run() {
    double left = kShareOfCap * options_.most_sweeps;
    Stage stage(context_, "cooling", left);
    double stretches = 2;
    auto chains = static_cast<double>(options_.first_chains);
    for (size_t round = 0;; ++round) {
      const size_t size = RoundUp(static_cast<size_t>(chains), 128);
      std::vector<Thermodynamics> found = RunRound(stretches, size, rng_.Fork(round), stage);
      const double cost = static_cast<double>(schedule_.steps) *
                          ((1 + kReadingShare) * chains + 2 * static_cast<double>(probes_.rows()));
      left -= cost;
      const bool sound = std::ranges::all_of(found, [](auto& at) { return at.log_z.converged; });
      const double error = found.back().log_z.error;
      const bool even = sound && chains * Square(error) < 1;
      if ((even && error <= options_.precision) || left < 1.25 * cost) return found;
      double growth = even ? std::clamp(1.3 * Square(error / options_.precision), 2.0, 16.0) : 4;
      if (left < (even ? 1 : 5) * growth * cost) growth = left / cost;
      stretches = static_cast<double>(schedule_.steps) / Schedule::kStretch;
      (even ? chains : stretches) *= growth;
    }
  }

 private:
  // The rest of the cap is for the temperatures that fail their checks.
  static constexpr double kShareOfCap = 0.4;
  // Energies are read at the temperatures for this share of the steps, so many sweeps apart.
  static constexpr double kReadingShare = 0.25;
  static constexpr size_t kReadingGap = 4;
  static constexpr size_t kMostReadings = 256;

  double BetaOf(size_t k) const { return temperatures_.back() / temperatures_[k]; }

  // Lays about so many stretches along the knots. Returns the one that ends at each temperature.
  std::vector<size_t> LayOut(double stretches) {
    const auto pieces = static_cast<double>(knots_.size() - 1);
    const auto piece_at = [&](auto index) { return std::min<size_t>(index, knots_.size() - 2); };
    std::vector<size_t> stops;
    schedule_.knots = {0};
    for (double from = 0; stops.size() < temperatures_.size();) {
      const double place = std::asin(std::sqrt(BetaOf(stops.size()))) * 2 / std::numbers::pi;
      const size_t k = piece_at(std::ranges::upper_bound(knots_, place) - knots_.begin() - 1);
      const double to = static_cast<double>(k) + (place - knots_[k]) / (knots_[k + 1] - knots_[k]);
      const double count = std::round((to - from) / pieces * stretches);
      for (int s = 1; s < count; ++s) {
        const double at = std::lerp(from, to, s / count);
        const size_t j = piece_at(static_cast<size_t>(at));
        schedule_.knots.push_back(std::lerp(knots_[j], knots_[j + 1], at - static_cast<double>(j)));
      }
      stops.push_back(schedule_.knots.size() - 1);
      schedule_.knots.push_back(place);
      from = to;
    }
    schedule_.steps = (stops.back() + 1) * Schedule::kStretch;
    return stops;
  }

  // The chains go on at temperature k while they are read, which leaves their weights valid.
  Thermodynamics Read(size_t k, Rng rng, Stage& stage, Population& population) const {
    const double share = kReadingShare / static_cast<double>(kReadingGap * temperatures_.size());
    std::vector<std::vector<double>> readings(std::min(
        1 + static_cast<size_t>(share * static_cast<double>(schedule_.steps)), kMostReadings));
    const std::vector<float> betas(kReadingGap + 1, static_cast<float>(BetaOf(k)));
    std::vector<double> no_work(population.states.rows());
    for (size_t t = 0; t < readings.size(); ++t) {
      AnnealChains(context_, model_.couplings(), model_.float_biases(), {schedule_.base, betas},
                   rng.Fork(t), population.states.mutable_view(), no_work);
      readings[t] = model_.LogWeights(context_, population.states.view());
      for (double& exponent : readings[t]) exponent *= BetaOf(k);
      stage.Advance(static_cast<double>(kReadingGap * no_work.size()));
    }
    const PopulationEstimate estimate(population);
    const double value =
        estimate.log_z + (1 - BetaOf(k)) * std::numbers::ln2 * static_cast<double>(model_.units());
    const double of_runs = estimate.spread / std::sqrt(Population::kRuns);
    const double error =
        std::hypot(of_runs > options_.overruling_ratio * estimate.error ? of_runs : estimate.error,
                   1e-6 * (std::abs(value) + static_cast<double>(model_.units())));
    return FromReadings(temperatures_[k],
                        {value, error, value, estimate.log_z, InferMethod::kAnnealing,
                         estimate.families >= options_.least_families},
                        readings, SharesOf(population.log_weights), population.families, 1);
  }

  std::vector<Thermodynamics> RunRound(double stretches, size_t chains, Rng rng, Stage& stage) {
    const std::vector<size_t> stops = LayOut(stretches);
    std::vector<Thermodynamics> found;
    const auto read = [&](size_t stretch, Population& population) {
      if (stretch != stops[found.size()]) return;
      found.push_back(Read(found.size(), rng.Fork("read").Fork(stretch), stage, population));
    };
    const Population cold =
        AnnealForward(context_, model_, schedule_, chains, rng.Fork("forward"), stage, read);
    knots_ = BalancedKnots(schedule_, cold, options_.even_steps);

    const size_t picks = 2 * options_.breadth;
    BitMatrix heated = cold.Draw(picks, rng.Fork("picks"));
    heated.Append(probes_.view());
    size_t k = 0;
    const auto check = [&](size_t stretch, const std::vector<double>& work) {
      if (stretch != stops[k]) return;
      LogZEstimate& log_z = found[k].log_z;  // So far, `reverse` is ln of the mean weight.
      const std::span<const double> typical = std::span(work).first(picks);
      const double gap =
          ReverseEstimate({typical.begin(), typical.end()}, log_z.reverse, chains).gap;
      const Moments usual = MomentsOf(typical);
      const double limit = usual.mean + options_.missed_sds * usual.sd + options_.missed_nats;
      log_z.converged = log_z.converged && gap <= options_.most_gap * log_z.error &&
                        std::ranges::max(work) <= limit;
      log_z.reverse = log_z.forward + gap;
      for (double* error : {&log_z.error, &found[k++].entropy.error})
        *error = std::hypot(*error, gap);
    };
    AnnealBackward(context_, model_, schedule_, std::move(heated), rng.Fork("reverse"), stage,
                   cold.restarts, check);
    return found;
  }

  const Context& context_;
  std::span<const double> temperatures_;
  CompiledModel model_;  // At the last of them.
  AnnealingOptions options_;
  Rng rng_;
  Schedule schedule_;
  std::vector<double> knots_ = {0, 1};  // Where the last round needed its steps.
  BitMatrix probes_;
};

Thermodynamics AnnealAlone(const Context& context, const BoltzmannMachine& machine,
                           double temperature, InferOptions options, Rng rng) {
  constexpr size_t kRows = 4096;
  options.weighted = true;
  const BoltzmannMachine scaled = AtTemperature(machine, temperature);
  Samples samples = ConditionedModel(scaled, options).Sample(context, kRows, scaled.units(), rng);
  samples.weights.resize(kRows, 1);
  const double total = std::reduce(samples.weights.begin(), samples.weights.end());
  for (double& weight : samples.weights) weight /= total;
  // The modes' shares are no surer than ln Z.
  const double factor =
      std::sqrt(kRows * std::max(1 / samples.effective, Square(samples.log_z.error)));
  return FromReadings(temperature, samples.log_z,
                      {CompiledModel(scaled).LogWeights(context, samples.rows.view())},
                      samples.weights, Indices<uint32_t>(kRows), factor);
}

}  // namespace

BoltzmannMachine AtTemperature(BoltzmannMachine machine, double temperature) {
  constexpr double kLargest = 1e15;
  if (!std::isfinite(temperature) || temperature <= 0) {
    throw InputError("a temperature must be a number above 0, not {}", temperature);
  }
  for (double& parameter : machine.parameters()) {
    parameter /= temperature;
    if (std::abs(parameter) <= kLargest) continue;
    throw InputError("the temperature {} is too low: it makes a parameter larger than {:g}",
                     temperature, kLargest);
  }
  return machine;
}

std::vector<Thermodynamics> FindThermodynamics(const Context& context,
                                               const BoltzmannMachine& machine,
                                               std::span<const double> temperatures,
                                               const InferOptions& options, Rng rng) {
  // So many temperatures get the budget of one answer each. More of them share that.
  constexpr double kUnshared = 4;
  Require(machine.schema().binary(), "inference needs binary variables");
  if (temperatures.empty()) return {};
  for (const double temperature : temperatures) AtTemperature(machine, temperature);  // Or throws.
  std::vector<double> falling(temperatures.begin(), temperatures.end());
  std::ranges::sort(falling, std::greater());
  falling.erase(std::ranges::unique(falling).begin(), falling.end());
  const auto count = static_cast<double>(falling.size());

  std::optional<ExactPlan> plan;
  if (options.method == MethodChoice::kExact) plan = ExactPlan::Demand(machine);
  if (options.method == MethodChoice::kAuto) {
    plan = ExactPlan::For(machine, options.passes * std::max(1.0, count / kUnshared));
  }
  std::vector<Thermodynamics> found(falling.size());
  if (!plan) found = Cooling(context, machine, falling, options, rng.Fork("cooling")).Run();
  const auto is_open = [&](const Thermodynamics& at) { return plan || !at.log_z.converged; };
  const auto open = static_cast<size_t>(std::ranges::count_if(found, is_open));
  Stage stage(context, "temperatures", static_cast<double>(open));
  for (size_t k = 0; k < found.size(); ++k) {
    if (!is_open(found[k])) continue;
    InferOptions shared = options;
    shared.effort /= static_cast<double>(2 * open);
    shared.most_sweeps = DivideUp(options.most_sweeps, 2 * open);
    found[k] = plan ? Differentiate(context, machine, *plan, falling[k])
                    : AnnealAlone(context, machine, falling[k], shared, rng.Fork(k));
    stage.Advance();
  }
  std::vector<Thermodynamics> in_order;
  for (const double temperature : temperatures) {
    in_order.push_back(*std::ranges::find(found, temperature, &Thermodynamics::temperature));
  }
  return in_order;
}

}  // namespace boltzlab
