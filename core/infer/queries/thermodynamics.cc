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
#include "core/infer/sampling/base_distribution.h"
#include "core/infer/sampling/population.h"
#include "core/infer/sampling/reverse_check.h"
#include "core/infer/sampling/sampler.h"
#include "core/infer/sampling/search.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// Chains are read so many sweeps apart, and at most so often.
constexpr size_t kReadingGap = 4;
constexpr size_t kMostReadings = 256;

// The sum of the parameters' sizes. It bounds any exponent, and rounding is in proportion to it.
double SizeOf(const CompiledModel& model) {
  double size = 0;
  for (size_t i = 0; const double bias : model.biases())
    size += std::abs(bias) + model.strength(i++) / 2;
  return size;
}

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
// come from five points, which are far enough apart for rounding not to show, and move closer where
// a sharp transition bends the curve among them. Rounding that shows even so is given as an error.
Thermodynamics Differentiate(const Context& context, const BoltzmannMachine& machine,
                             const ExactPlan& plan, double temperature) {
  constexpr double kLeastFirstStep = 2e-3;
  constexpr double kMostFirstStep = 0.25;
  constexpr double kMostBend = 1e-3;  // The relative error is about its square.
  // In nats a unit: the bound on rounding that the first step aims at, and one that needs no error.
  constexpr double kAim = 1e-7;
  constexpr double kUnseen = 3e-5;
  const BoltzmannMachine scaled = AtTemperature(machine, temperature);
  const LogZEstimate log_z = plan.LogZ(context, scaled);
  // The steps are in 1 / temperature, in units of 1 / scale. In great heat they reach below 0.
  double largest = 0;
  for (const double parameter : machine.parameters())
    largest = std::max(largest, std::abs(parameter));
  const double scale = largest > 0 ? std::min(temperature, largest) : temperature;
  const auto rise = [&](double h) {
    BoltzmannMachine moved = scaled;
    for (size_t k = 0; double& parameter : moved.parameters())
      parameter += h * (machine.parameters()[k++] / scale);
    return plan.LogZ(context, moved).value - log_z.value;
  };
  // Of ln Z, which has a term for each unit. Among equal terms, the rounding does not cancel.
  const auto units = static_cast<double>(machine.units());
  const double noise = 1e-16 * (10 + units / 4) * (units + SizeOf(CompiledModel(machine)) / scale);
  const double wanted = std::sqrt(noise / (kAim * units));
  for (double step = std::clamp(wanted, kLeastFirstStep, kMostFirstStep);; step /= 4) {
    std::array<double, 2> slopes{};
    std::array<double, 2> curvatures{};
    for (size_t k = 0; k < 2; ++k) {
      const double h = step * static_cast<double>(k + 1);
      const double up = rise(h);
      const double down = rise(-h);
      slopes[k] = (up - down) / (2 * h);
      curvatures[k] = (up + down) / Square(h);
    }
    const double rounding = noise / Square(step);
    if (std::abs(curvatures[0] - curvatures[1]) >
        kMostBend * std::abs(curvatures[0]) + 10 * rounding)
      continue;
    const double variance = (4 * curvatures[0] - curvatures[1]) / 3;
    const auto figure = [&](double value, double error, double factor) {
      return Quantity{factor * value, factor * error > kUnseen * units ? factor * error : 0};
    };
    return FromExponent(
        temperature, log_z,
        figure((4 * slopes[0] - slopes[1]) / 3, noise / step, scale / temperature),
        figure(variance > rounding ? variance : 0, rounding, Square(scale / temperature)));
  }
}

// Reads the exponents of weighted chains of the model at `beta`, which advance(t) moves on before
// reading t. Chains of different families count as independent.
Thermodynamics Measure(const Context& context, const CompiledModel& model, double beta,
                       double temperature, const LogZEstimate& log_z, const Population& population,
                       std::span<const Mode> modes, double count,
                       const std::function<void(size_t)>& advance) {
  std::vector<std::vector<double>> readings(
      std::min(1 + static_cast<size_t>(count), kMostReadings));
  for (size_t t = 0; t < readings.size(); ++t) {
    advance(t);
    readings[t] = model.LogWeights(context, population.states.view());
  }
  count = static_cast<double>(readings.size());
  const std::vector<double> shares = SharesOf(population.log_weights);
  const auto average = [&](const auto& of) {
    std::vector<double> values(shares.size());
    for (const std::vector<double>& reading : readings) {
      for (size_t r = 0; r < values.size(); ++r) values[r] += of(beta * reading[r]) / count;
    }
    const double mean = std::inner_product(values.begin(), values.end(), shares.begin(), 0.0);
    std::vector<double> pulls(values.size());
    for (size_t r = 0; r < values.size(); ++r)
      pulls[population.families[r]] += shares[r] * (values[r] - mean);
    return Quantity{mean, 1 / std::sqrt(EffectiveSize(pulls))};
  };
  Quantity mean = average(std::identity());
  Quantity variance = average([&](double x) { return Square(x - mean.value); });
  const auto allow_for = [&](double share, double distance) {
    mean.error = std::hypot(mean.error, share * distance);
    variance.error = std::hypot(variance.error, share * Square(distance));
  };
  // What comes up once among n readings may have been missed: a light mode, or an excitation, which
  // then lies ln n higher, if any state does.
  const double rare = 1 / (2 + EffectiveSize(shares) * std::sqrt(count));
  const double size = beta * SizeOf(model);
  allow_for(rare, std::min(-std::log(rare), size));
  for (const Mode& mode : modes) {
    allow_for(std::min(rare, std::exp(mode.upper - log_z.value)),
              MomentsOf(model.LogWeights(context, mode.states.view())).mean - mean.value);
  }
  allow_for(1, 1e-6 * size + 1e-30);  // The kernels add in single precision, which may underflow.
  if (!log_z.converged) allow_for(log_z.error, std::sqrt(variance.value));
  return FromExponent(temperature, log_z, mean, variance);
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
        SearchStates(context, model_, KnownRowsOf(asked.known_rows, model_.AllUnits()), options_,
                     rng.Fork("search"))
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
      stage.ExpectMore(even ? growth * cost : left);
    }
  }

 private:
  // The rest of the cap is for the temperatures that fail their checks.
  static constexpr double kShareOfCap = 0.4;
  // Of the steps, for reading energies.
  static constexpr double kReadingShare = 0.25;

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
    const PopulationEstimate estimate(population);
    const double value =
        estimate.log_z + (1 - BetaOf(k)) * std::numbers::ln2 * static_cast<double>(model_.units());
    const double of_runs = estimate.spread / std::sqrt(Population::kRuns);
    const double error =
        std::hypot(of_runs > options_.overruling_ratio * estimate.error ? of_runs : estimate.error,
                   1e-6 * (std::abs(value) + BetaOf(k) * SizeOf(model_)));
    const LogZEstimate log_z{value,
                             error,
                             value,
                             estimate.log_z,
                             InferMethod::kAnnealing,
                             estimate.families >= options_.least_families};
    const std::vector<float> betas(kReadingGap + 1, static_cast<float>(BetaOf(k)));
    std::vector<double> no_work(population.states.rows());
    const size_t gaps = schedule_.steps / kReadingGap / temperatures_.size();
    return Measure(context_, model_, BetaOf(k), temperatures_[k], log_z, population, {},
                   kReadingShare * static_cast<double>(gaps), [&](size_t t) {
                     AnnealChains(context_, model_.couplings(), model_.float_biases(),
                                  {schedule_.base, betas}, rng.Fork(t),
                                  population.states.mutable_view(), no_work);
                     stage.Advance(static_cast<double>(kReadingGap * no_work.size()));
                   });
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
                           double temperature, const InferOptions& asked, Rng rng) {
  const CompiledModel model(AtTemperature(machine, temperature));
  const AnnealingOptions options = AnnealingOptions::For(model, asked);
  Annealed run =
      Anneal(context, model, KnownRowsOf(asked.known_rows, model.AllUnits()), options, rng);
  const double sweeps = std::min(options.sampling_share * options.most_sweeps /
                                     static_cast<double>(run.population.states.rows()),
                                 256.0);
  Stage stage(context, "sampling", 1);
  return Measure(context, model, 1, temperature, run.log_z, run.population, run.modes.modes,
                 sweeps / kReadingGap, [&](size_t t) {
                   Equilibrate(context, model, run.schedule, kReadingGap, rng.Fork("read").Fork(t),
                               stage, run.population.states);
                 });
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
