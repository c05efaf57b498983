#include "core/workflow/deep_fit.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/registry.h"
#include "core/io/model_file.h"
#include "core/kernels/memory.h"
#include "core/learn/deep.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/penalty.h"
#include "core/select/layer_edges.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

DeepSchedule ScheduleFor(const Observations& data, const FitOptions& options, double l2) {
  constexpr size_t kSteps = 30'000;
  constexpr size_t kFewestEpochs = 10;
  const size_t in_epoch = DivideUp(data.rows(), std::min<size_t>(data.rows(), options.batch));
  const std::vector<size_t> layers(options.layers.begin(), options.layers.end());
  return {options.epochs ? *options.epochs * in_epoch : std::max(kSteps, kFewestEpochs * in_epoch),
          options.batch, options.rate.value_or(DeepRate(data, layers)), l2};
}

LearnSummary TrainLayersTogether(const Context& context, const LearningTask& task,
                                 BoltzmannMachine& machine) {
  return {TrainJointly(context, task.data, ScheduleFor(task.data, task.options, task.l2), task.rng,
                       machine)};
}

const Learner& DeepLearnerFor(const FitOptions& options, const BoltzmannMachine& machine,
                              const Observations& data) {
  static const Learner stochastic{.name = "pcd",
                                  .title = "mean field and persistent chains",
                                  .options = {"rate", "epochs", "batch"},
                                  .aims_at_moments = true,
                                  .fit = TrainLayersTogether};
  static const Learner exact = [] {
    Learner learner = RowNamed(Learners(), "ml");
    learner.options = {"batch"};  // Of the pre-training.
    return learner;
  }();
  if (LearnerFor(options, machine, data).name != "ml") return stochastic;
  if (!ExactFit(machine, data, 1).possible()) {
    throw InputError(Diagnostic{.code = "unsuitable-learner",
                                .option = "learner",
                                .message = "ml cannot sum over layers this large and dense",
                                .remedies = {{"learner", "auto"}}});
  }
  return exact;
}

}  // namespace

size_t HiddenUnitsOf(const FitOptions& options) {
  return std::reduce(options.layers.begin(), options.layers.end(), options.hidden);
}

void ValidateLayers(const FitOptions& options) {
  if (options.layers.empty()) return;
  const auto refuse = [](const char* option, std::string message, std::vector<Remedy> remedies) {
    throw InputError(Diagnostic{.code = "bad-option",
                                .option = option,
                                .message = std::move(message),
                                .remedies = std::move(remedies)});
  };
  if (const uint64_t units = std::reduce(options.layers.begin(), options.layers.end());
      units > kMaxHiddenUnits) {
    refuse("layers",
           fmt::format("has {} units in all, and the limit is {}", units, kMaxHiddenUnits), {});
  }
  if (options.hidden > 0) {
    refuse("hidden", "does not go with layers, which give the hidden units; give one of the two",
           {});
  }
  if (options.graph) {
    refuse("graph", "does not go with layers, since a deep machine has no edges between variables",
           {});
  }
  if (NamesSelector(options) && options.select != "full" && options.select != "cif-htest") {
    refuse("select", options.select + " cannot choose the edges between layers",
           {{"select", "cif-htest"}, {"select", "full"}});
  }
  if (options.learner != "auto" && options.learner != "ml" && options.learner != "pcd") {
    refuse("learner", options.learner + " cannot fit layers", {{"learner", "auto"}});
  }
  if (options.learner == "ml" && (options.rate || options.epochs)) {
    refuse(options.rate ? "rate" : "epochs", "does not apply to exact likelihood",
           {{"learner", "pcd"}});
  }
}

Learned LearnDeep(const Context& context, const Observations& data, const FitOptions& options,
                  Rng rng) {
  constexpr double kBytesForEdge = 200;  // In the fit, its check and its file.
  const std::vector<size_t> layers(options.layers.begin(), options.layers.end());
  const size_t pairs = std::inner_product(layers.begin() + 1, layers.end(), layers.begin(),
                                          data.columns() * layers[0]);
  RequireMemory(kBytesForEdge * static_cast<double>(pairs), fmt::format("a fit of {} edges", pairs),
                {{"layers", "", "for fewer hidden units"}, {"columns", "", "for fewer variables"}});
  Learned fit{BoltzmannMachine::Deep(data.columns(), layers)};
  const auto penalty = [&] { return options.l2 ? *options.l2 : DefaultPenalty(fit.machine, data); };
  const EdgeChooser choose =
      options.select == "cif-htest" ? SignificantLayerEdges(options.alpha) : EdgeChooser();
  if (!choose) DeepLearnerFor(options, fit.machine, data);  // So that it refuses at once.
  fit.machine = Pretrain(context, data, layers, choose, ScheduleFor(data, options, penalty()),
                         rng.Fork("pre-training"));
  fit.learner = &DeepLearnerFor(options, fit.machine, data);
  fit.l2 = penalty();
  fit.summary = fit.learner->fit(context, {data, options, fit.l2, rng.Fork("joint")}, fit.machine);
  return fit;
}

}  // namespace boltzlab
