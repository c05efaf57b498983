// Each learner and sampler, whole, as the experiments and `boltzlab fit` call it.
#include <fmt/format.h>

#include <memory>

#include "bench/inputs.h"
#include "bench/suite.h"
#include "core/geometry/fisher.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/sampling/base_distribution.h"
#include "core/infer/sampling/population.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/iterative_projection.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/small_models.h"
#include "core/learn/trainer.h"

namespace boltzlab {
namespace {

// The last rows are held out, for the peers' comparison of quality.
Work Cd(const BitMatrix& data, BoltzmannMachine start, const TrainingOptions& options) {
  constexpr size_t kHeldOut = 500;
  const Observations train{data.Rows(0, data.rows() - kHeldOut)};
  start.RandomizeHiddenWeights(0.01, Rng(1));
  const auto fitted = std::make_shared<BoltzmannMachine>();
  const double rows = train.rows() * options.epochs;
  // As dense algebra, a step of an RBM is five matrix products and a step of a VBM is three.
  const double products =
      start.hidden() > 0 ? 5 * start.edges().size() : 3 * start.visible() * start.visible();
  return {{{"rows", rows}, {"fma32", rows * products}},
          [=](const Kernels& kernels) {
            *fitted = start;
            Train(kernels, train, options, Rng(2), *fitted);
          },
          [=](const NpyFolder& folder) {
            folder.Save("train", train.values);
            folder.Save("test", data.Rows(train.rows(), data.rows()));
            folder.Save("schedule", std::vector<double>{1.0 * start.hidden(), 1.0 * options.epochs,
                                                        1.0 * options.batch, options.rate});
            folder.Save("answer", fitted->parameters());
          }};
}

void AddCd(const Suite& suite) {
  for (const bool persistent : {false, true}) {
    const std::string name = persistent ? "rbm_pcd" : "rbm_cd";
    const TrainingOptions options{
        .epochs = 3,
        .batch = 100,
        .rate = 0.05,
        .chains = persistent ? ChainKind::kPersistent : ChainKind::kFromRows};
    suite.Add(name + "/100x100", [=] {
      return Cd(BenchCorpus().rows, BoltzmannMachine::Layered(100, 100, {}), options);
    });
    suite.Add(name + "/784x500", [=] {
      return Cd(ClusteredRows(10'500, 784), BoltzmannMachine::Layered(784, 500, {}), options);
    });
  }
  suite.Add("vbm_cd/100", [] {
    BoltzmannMachine start(100, 0, AllEdges(100));
    std::ranges::copy(LogOdds({BenchCorpus().rows}), start.biases().begin());
    return Cd(BenchCorpus().rows, start, {.epochs = 3});
  });
}

BitMatrix JeffreysSample(size_t variables, size_t rows) {
  Rng rng(3);
  const std::vector<double> target = JeffreysDistribution(size_t{1} << variables, rng);
  return BitMatrix::FromStates(DrawIndices(target, rows, rng), variables);
}

Work SideBySide(size_t hidden) {
  constexpr size_t kModels = 32;
  const SmallCdOptions options{.steps = 200};
  const BitMatrix data = JeffreysSample(10, 1000);
  BoltzmannMachine start = BoltzmannMachine::Layered(10, hidden, AllEdges(10));
  start.RandomizeHiddenWeights(0.1, Rng(4));
  const double rows = kModels * options.steps * options.batch;
  return {{{"rows", rows}, {"fma32", rows * (4 * 45 + 5 * 10 * hidden)}},
          [=](const Kernels& kernels) {
            std::vector<SmallModel> models(kModels, {&data, start});
            FitSmallModels(kernels, options, Rng(5), models);
          }};
}

// From all parameters at zero.
template <class Fit>
Work Exact(size_t variables, size_t hidden, Fit fit) {
  const StateTable p = EmpiricalDistribution(JeffreysSample(variables, 1000).States(), variables);
  BoltzmannMachine start =
      BoltzmannMachine::Layered(variables, hidden, AllEdges(hidden > 0 ? 1 : variables));
  start.RandomizeHiddenWeights(0.1, Rng(6));
  const auto fitted = std::make_shared<BoltzmannMachine>();
  return {{{"fits", 1}},
          [=](const Kernels& kernels) {
            *fitted = start;
            fit(kernels, p, *fitted);
          },
          [=](const NpyFolder& folder) {
            folder.Save("p", p);
            folder.Save("answer", fitted->parameters());
          }};
}

void AddExact(const Suite& suite) {
  const auto likelihood = [](const Kernels& kernels, const StateTable& p, BoltzmannMachine& fit) {
    FitExact(kernels, p, {.max_iterations = 50}, fit);
  };
  for (const size_t variables : {6, 10, 16}) {
    suite.Add(fmt::format("exact_vbm/{}", variables),
              [=] { return Exact(variables, 0, likelihood); });
  }
  suite.Add("exact_rbm/10x4", [=] { return Exact(10, 4, likelihood); });
  const auto projection = [](const Kernels& kernels, const StateTable& p, BoltzmannMachine& fit) {
    FitByProjection(kernels, p, {.max_iterations = 10}, fit);
  };
  suite.Add("projection/10x2", [=] { return Exact(10, 2, projection); });
}

Work PseudoLikelihood(size_t variables) {
  const BitMatrix data = BenchCorpus().rows.FirstColumns(variables);
  return {{{"fits", 1}}, [=](const Kernels& kernels) {
            BoltzmannMachine machine(variables, 0, AllEdges(variables));
            FitByPseudoLikelihood(kernels, data, {}, machine);
          }};
}

Work Distance(size_t variables) {
  Rng rng(7);
  const StateTable a = JeffreysDistribution(size_t{1} << variables, rng);
  const StateTable b = JeffreysDistribution(a.size(), rng);
  return {{{"calls", 1}}, [=](const Kernels& kernels) { MixedDistance(kernels, a, b, a, 2); }};
}

// Forward runs from independent units.
Work Annealing(size_t visible, size_t hidden) {
  constexpr size_t kChains = 1024;
  constexpr size_t kSteps = 40;
  const auto machine = std::make_shared<BoltzmannMachine>(DenseMachine(visible, hidden));
  const auto target = std::make_shared<CompiledModel>(*machine);
  const BaseDistribution uniform(std::vector<double>(machine->units(), 0.5));
  const Schedule schedule{uniform.Mixtures(), kSteps};
  const auto updates = static_cast<double>(kChains * kSteps * machine->units());
  return {{{"updates", updates}}, [machine, target, schedule](const Kernels& kernels) {
            Stage stage(kernels, "annealing", 1);
            AnnealForward(kernels, *target, schedule, kChains, Rng(8), stage);
          }};
}

}  // namespace

void AddLearnerBenchmarks(const Suite& suite) {
  AddCd(suite);
  suite.Add("side_by_side/10x0", [] { return SideBySide(0); });
  suite.Add("side_by_side/10x10", [] { return SideBySide(10); });
  AddExact(suite);
  suite.Add("pseudo_likelihood/30", [] { return PseudoLikelihood(30); });
  suite.Add("pseudo_likelihood/100", [] { return PseudoLikelihood(100); });
  suite.Add("mixed_distance/4", [] { return Distance(4); });
  suite.Add("mixed_distance/7", [] { return Distance(7); });
  suite.Add("anneal/10", [] { return Annealing(10, 0); });
  suite.Add("anneal/100", [] { return Annealing(100, 0); });
  suite.Add("anneal/100x100", [] { return Annealing(100, 100); });
}

}  // namespace boltzlab
