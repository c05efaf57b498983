#include "core/workflow/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/io/model_file.h"
#include "core/io/value.h"
#include "core/workflow/selection.h"

namespace boltzlab {
namespace {

Fitted FitVarying(const Kernels& kernels, const Observations& data, const FitOptions& options,
                  Rng rng) {
  Selection selection = SelectEdges(kernels, data, options, rng.Fork("select"));
  if (KeepsLassoEstimates(options)) return {std::move(selection.machine), {selection.reason}};
  return FitParameters(kernels, data, selection.machine.edges(), options, rng.Fork("fit"));
}

// `part` is a machine on the columns `varying` and the hidden units.
BoltzmannMachine WithConstantColumns(const BoltzmannMachine& part, std::vector<size_t> varying,
                                     std::span<const ColumnCounts> counts, size_t hidden) {
  std::vector<size_t> unit = std::move(varying);
  for (size_t j = 0; j < hidden; ++j) unit.push_back(counts.size() + j);
  std::vector<Edge> edges;
  for (const auto [a, b] : part.edges()) {
    edges.push_back({static_cast<uint32_t>(unit[a]), static_cast<uint32_t>(unit[b])});
  }
  BoltzmannMachine machine(counts.size(), hidden, edges);
  std::ranges::transform(counts, machine.biases().begin(), LogOddsOf);
  for (size_t i = 0; i < part.units(); ++i) machine.biases()[unit[i]] = part.biases()[i];
  std::ranges::copy(part.weights(), machine.weights().begin());
  return machine;
}

}  // namespace

Fitted FitModel(const Kernels& kernels, const Observations& data, const FitOptions& options,
                Rng rng) {
  Validate(options, data.columns());
  const std::vector<ColumnCounts> counts = CountColumns(data);
  std::vector<size_t> varying;
  for (size_t c = 0; c < counts.size(); ++c) {
    if (!counts[c].constant()) varying.push_back(c);
  }
  Fitted fit{.summary = {StopReason::kConverged}};
  if (!varying.empty()) {
    Observations part = data;
    part.KeepColumns(varying);
    fit = FitVarying(kernels, part, options, rng);
  }
  const auto is_sane = [](double value) { return std::abs(value) <= kLargestParameter; };
  if (fit.summary.reason == StopReason::kDiverged ||
      !std::ranges::all_of(fit.machine.parameters(), is_sane)) {
    throw std::runtime_error("the fit diverged; try a lower --rate, or a penalty with --l2");
  }
  fit.machine = WithConstantColumns(fit.machine, varying, counts, options.hidden);
  return fit;
}

std::vector<std::string> DescribeFit(const Fitted& fit, const FitOptions& options,
                                     const Observations& data) {
  constexpr std::array kLearners = {"",
                                    "exact likelihood (ml)",
                                    "contrastive divergence (cd)",
                                    "persistent contrastive divergence (pcd)",
                                    "pseudo-likelihood (pl)",
                                    "iterative projection (ip)"};
  const size_t n = data.columns();
  const size_t edges =
      std::ranges::count_if(fit.machine.edges(), [&](Edge edge) { return edge.b < n; });
  std::vector<std::string> lines = {fmt::format(
      "selector {}: {} of {}{}", kSelectorNames[static_cast<size_t>(SelectorFor(options))], edges,
      Count(n * (n - 1) / 2, "edge"),
      options.hidden > 0 ? ", and " + Count(options.hidden, "hidden unit") : "")};
  if (!options.selector && options.hidden == 0) {
    lines[0] += ", refitted; --select cif-conditional bounds the share of false ones";
  }
  const auto [reason, iterations] = fit.summary;
  if (fit.learner == LearnerKind::kAuto) {
    if (KeepsLassoEstimates(options)) {
      lines.push_back(
          fmt::format("weights are the averaged node-wise estimates: {}", Describe(reason)));
    }
    return lines;
  }
  const bool exact = fit.learner == LearnerKind::kExact || fit.learner == LearnerKind::kProjection;
  lines.push_back(fmt::format(
      "learner: {}, l2 {:.3g}{}: {} after {}", kLearners[static_cast<size_t>(fit.learner)], fit.l2,
      data.complete()
          ? ""
          : (exact ? ", missing cells summed out" : ", missing cells by Gibbs imputation"),
      Describe(reason), Count(iterations, "iteration")));
  if (fit.polished) {
    lines.emplace_back(
        "then a short run of persistent CD, to remove false modes; --learner pl omits it");
  }
  if (reason == StopReason::kNoFiniteMaximum) {
    lines.emplace_back(
        "some weights would grow for ever, and were stopped at finite values; --l2 above 0 settles "
        "them");
  }
  return lines;
}

}  // namespace boltzlab
