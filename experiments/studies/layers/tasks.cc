#include "experiments/studies/layers/tasks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/weights.h"
#include "core/learn/centred_likelihood.h"
#include "core/learn/penalty.h"
#include "core/learn/pretraining.h"
#include "core/select/layer_edges.h"

namespace boltzlab::layers {
namespace {

constexpr size_t kTargetVariables = 10;

EdgeChooser ChooserFor(const Arm& arm) {
  if (arm.name == "cif") return ConfidentLayerEdges(arm.level);
  if (arm.name == "htest") return SignificantLayerEdges(arm.level);
  if (arm.name != "rand" && arm.name != "weight") return {};
  return [arm](const Context& /*context*/, const BoltzmannMachine& rbm,
               const Observations& /*states*/, Rng rng) {
    std::vector<double> sizes;
    for (const double weight : rbm.weights()) sizes.push_back(std::abs(weight));
    std::vector<Edge> edges;
    for (const size_t e : arm.name == "rand" ? Permutation(sizes.size(), rng) : Descending(sizes))
      edges.push_back(rbm.edges()[e]);
    return FirstShare(edges, arm.level);
  };
}

// With the learner and the penalty that `fit` would take. The settings count batches of 64 rows.
TrainingOptions ScheduleOf(const Comparison& comparison, const Observations& data,
                           const BoltzmannMachine& machine) {
  constexpr size_t kRowsInStep = 64;
  return DefaultTraining(data, DefaultPenalty(machine, data),
                         DivideUp(comparison.steps * kRowsInStep, data.rows()));
}

BoltzmannMachine Pretrained(const TaskContext& context, const Comparison& comparison,
                            const Arm& arm, const Observations& data) {
  std::vector<size_t> layers = comparison.layers;
  if (arm.name == "narrow") layers[0] = std::lround(arm.level * static_cast<double>(layers[0]));
  return Pretrain(context.kernels, data, layers, ChooserFor(arm),
                  ScheduleOf(comparison, data, BoltzmannMachine::Deep(data.columns(), layers)),
                  context.rng.Fork("pre-training"));
}

BoltzmannMachine Finished(const TaskContext& context, const Comparison& comparison,
                          const Observations& data, BoltzmannMachine machine) {
  const FitSummary summary = Train(context.kernels, data, ScheduleOf(comparison, data, machine),
                                   context.rng.Fork("joint"), machine);
  Require(summary.reason != StopReason::kDiverged, "the fit diverged");
  return machine;
}

// The table's keys, and the number of edges.
Table::Row RowStart(const Comparison& comparison, const char* learner, const Arm& arm,
                    const BoltzmannMachine& machine) {
  return {comparison.data,
          fmt::format("{}", fmt::join(comparison.layers, "+")),
          comparison.rows,
          learner,
          arm.name,
          arm.name == "htest" ? Cell() : Cell(arm.level),
          comparison.replicate,
          machine.edges().size()};
}

// ln p of every visible state.
StateTable LogTableOf(const Kernels& kernels, const BoltzmannMachine& machine) {
  std::vector<uint32_t> states(size_t{1} << machine.visible());
  std::iota(states.begin(), states.end(), 0);
  const Likelihood all = LogLikelihood(
      kernels, machine, {BitMatrix::FromStates(states, machine.visible())}, {}, Rng(0));
  Require(all.exact, "the layers are too large to sum exactly");
  return all.rows;
}

// A deep target has the fitted layers and a random third of their edges. With units coded as -1 and
// +1, its biases are 0 and its weights are 0.5 to 1 in size.
StateTable TargetFor(const Kernels& kernels, const Comparison& comparison, Rng rng) {
  if (comparison.data == "jeffreys")
    return JeffreysDistribution(size_t{1} << kTargetVariables, rng);
  std::vector<Edge> edges = BoltzmannMachine::Deep(kTargetVariables, comparison.layers).edges();
  Shuffle(edges, rng);
  BoltzmannMachine centred =
      BoltzmannMachine::Deep(kTargetVariables, comparison.layers, FirstShare(edges, 1.0 / 3));
  for (double& weight : centred.weights()) {
    const double draw = rng.Uniform() - 0.5;
    weight = draw + std::copysign(0.5, draw);
  }
  return Exponentials(LogTableOf(kernels, Uncentred(centred)));
}

}  // namespace

TableSchema Schema() {
  return {
      .name = "layers",
      .columns = {"data", "layers", "rows", "learner", "arm", "share", "replicate", "edges",
                  "loglik_train", "loglik_test", "converged", "kl", "error", "log_z_forward",
                  "log_z_reverse"},
      .keys = {"data", "layers", "rows", "learner", "arm", "share", "replicate"},
      .estimates = {{.column = "edges", .least_sd = 1}, {"loglik_train"}, {"loglik_test"}, {"kl"}},
      .independent = {"data", "layers", "rows"},
      .arms = {{"arm", "share"}, {"learner"}},
      .rough = {AsShare("converged"), AsSize("error"), AsSize("log_z_forward", 1.5),
                AsSize("log_z_reverse", 1.5)}};
}

std::vector<Arm> ArmsFor(const std::vector<double>& shares, double alpha) {
  std::vector<Arm> arms = {{"full"}, {"htest", alpha}};
  for (const double share : shares) {
    for (const char* name : {"cif", "rand", "weight", "narrow"}) arms.push_back({name, share});
  }
  return arms;
}

Table CompareOnTarget(TaskContext context, const Comparison& comparison) {
  const StateTable target = TargetFor(context.kernels, comparison, context.rng.Fork("target"));
  Rng draws = context.rng.Fork("rows");
  const std::vector<uint32_t> states = DrawIndices(target, comparison.rows, draws);
  const Observations data{BitMatrix::FromStates(states, kTargetVariables)};
  const StateTable sample = EmpiricalDistribution(states, kTargetVariables);
  Table table(Schema().columns);
  const auto add = [&](const char* learner, const Arm& arm, const BoltzmannMachine& machine,
                       double penalty) {
    const StateTable log_p = LogTableOf(context.kernels, machine);
    const double misfit = CentredMomentError(context.kernels, sample, penalty, machine);
    Table::Row row = RowStart(comparison, learner, arm, machine);
    row.insert(row.end(), {ExpectedLog(sample, log_p), ExpectedLog(target, log_p),
                           misfit * std::sqrt(static_cast<double>(comparison.rows)) <= 1,
                           KlDivergence(target, log_p), 0, Cell(), Cell()});
    table.Add(std::move(row));
  };
  for (const Arm& arm : comparison.arms) {
    BoltzmannMachine machine = Pretrained(context, comparison, arm, data);
    add("pcd", arm, Finished(context, comparison, data, machine), 0);
    FitCentred(context.kernels, sample, {}, machine);
    add("ml", arm, machine, CentredOptions().penalty);
  }
  return table;
}

Table CompareOnMnist(TaskContext context, const MnistComparison& comparison,
                     const BitMatrix& training, const BitMatrix& test) {
  const Observations data{SpacedRows(training, comparison.rows)};
  const Observations own{SpacedRows(data.values, comparison.scored_rows)};
  const Observations unseen{SpacedRows(test, comparison.scored_rows)};
  const InferOptions options{
      .precision = 0.1, .known_rows = &own.values, .effort = comparison.effort};
  Table table(Schema().columns);
  for (const Arm& arm : comparison.arms) {
    const BoltzmannMachine machine =
        Finished(context, comparison, data, Pretrained(context, comparison, arm, data));
    const LogZEstimate z = FindLogZ(context.kernels, machine, options, context.rng.Fork("z"));
    const auto score = [&](const Observations& rows) {
      return LogLikelihood(context.kernels, machine, rows, z, options, context.rng.Fork("score"));
    };
    const Likelihood held_out = score(unseen);
    Table::Row row = RowStart(comparison, "pcd", arm, machine);
    row.insert(row.end(), {score(own).mean, held_out.mean, held_out.converged, Cell(),
                           held_out.error, z.forward, z.reverse});
    table.Add(std::move(row));
  }
  return table;
}

}  // namespace boltzlab::layers
