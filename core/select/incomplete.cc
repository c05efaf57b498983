#include "core/select/incomplete.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/base/math.h"
#include "core/learn/completion.h"
#include "core/learn/penalty.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/select/anderson.h"
#include "core/select/beliefs.h"

namespace boltzlab {
namespace {

double Variance(double zeros, double ones) { return zeros * ones / Square(zeros + ones); }

Regression RegressionOn(const DesignMatrix& design) { return {&design, design.response()}; }

std::vector<uint32_t> FirstSlots(size_t count) {
  std::vector<uint32_t> slots(count);
  std::iota(slots.begin(), slots.end(), 0);
  return slots;
}

// The mean of each input, with the rows weighted as the fit weights them. To the first order, a
// weight that falls by d is made up for by d times this in the bias.
std::vector<double> Centres(const Kernels& kernels, const DesignMatrix& design,
                            const FitEvidence& fit) {
  std::vector<uint32_t> inputs = {design.ones()};
  std::vector<double> point = {fit.biases[0].weight};
  for (uint32_t i = 0; i < fit.weights.size(); ++i) {
    inputs.push_back(i);
    point.push_back(fit.weights[i].weight);
  }
  std::vector<double> sums(inputs.size());
  RegressionOn(design).Hessian(kernels, {inputs, point}, sums);
  std::vector<double> centres;
  for (size_t i = 1; i < sums.size(); ++i) centres.push_back(sums[i] / sums[0]);
  return centres;
}

// The edges that no path of stronger ones could explain: a maximum spanning forest.
std::vector<Edge> Backbone(const BoltzmannMachine& model, const PairTables& tables) {
  const auto variance = [&](uint32_t c) {
    const double mean = tables.column(c).mean();
    return mean * (1 - mean);
  };
  std::vector<Edge> edges = model.edges();
  std::ranges::stable_sort(edges, std::greater(), [&](Edge edge) {
    return Square(model.Weight(edge.a, edge.b)) * variance(edge.a) * variance(edge.b);
  });
  boost::disjoint_sets_with_storage<> parts(model.units());
  std::vector<Edge> forest;
  for (const auto [a, b] : edges) {
    if (parts.find_set(a) == parts.find_set(b)) continue;
    parts.union_set(a, b);
    forest.push_back({a, b});
  }
  return forest;
}

// Puts back those of `inputs` that the fit had before. An edge in the model makes its far end
// resemble the target's other neighbours, and where those are missing that hides the edge's own
// evidence. It would leave and return in alternate rounds.
void Retain(const NodeFit& before, std::span<const uint32_t> inputs, const PairTables& tables,
            NodeFit& node) {
  for (const uint32_t input : inputs) {
    const double weight = before.WeightOf(input);
    if (weight == 0 || node.WeightOf(input) != 0) continue;
    const auto place = std::ranges::lower_bound(node.inputs, input) - node.inputs.begin();
    node.inputs.insert(node.inputs.begin() + place, input);
    node.weights.insert(node.weights.begin() + place, weight);
    node.intercept -= weight * tables.column(input).mean();
  }
}

}  // namespace

IncompleteRegressions::IncompleteRegressions(const Context& context, const Observations& data)
    : context_(context),
      data_(data),
      tables_(context, data),
      model_(data.columns(), 0, {}),
      neighbours_(data.columns()) {
  for (size_t c = 0; c < data.columns(); ++c) model_.biases()[c] = tables_.column(c).log_odds();
}

std::vector<NodeFit> IncompleteRegressions::Select(const L1EbicOptions& options) {
  const std::vector<uint32_t> columns = ColumnsThatVary(data_, options.fewest_of_a_value);
  std::vector<NodeFit> nodes;
  for (const double bias : model_.biases()) nodes.push_back({bias});
  if (columns.size() < 2) return nodes;
  const double price = PriceOfWeight(tables_.effective_rows(), columns.size() - 1, options.gamma);
  const bool few = MostMissing(context_, data_, AllEdges(data_.columns())) < kFewMissing;
  const size_t rounds = few ? 1 : 4;
  if (few) StartFromImputations(options);
  bool settled = true;
  Stage stage(context_, kChoosingEdges, static_cast<double>(rounds * columns.size()));
  for (size_t round = 0; round < rounds; ++round) {
    const Beliefs beliefs(context_, model_, data_);
    const std::vector<std::vector<uint32_t>> backbone =
        NeighbourLists(nodes.size(), Backbone(model_, tables_));
    context_.ForEach(columns.size(), [&](size_t i) {
      const uint32_t target = columns[i];
      std::vector<uint32_t> inputs;
      for (const uint32_t c : columns) {
        if (c != target && tables_[{target, c}].BothVary()) inputs.push_back(c);
      }
      if (!inputs.empty()) {
        NodeFit node =
            Choose(beliefs.Design(target, inputs), target, inputs, price, options.patience);
        Retain(nodes[target], backbone[target], tables_, node);
        nodes[target] = std::move(node);
      }
      stage.Advance();
    });
    const std::vector<Edge> edges = Symmetrize(nodes, {.rule = EdgeRule::kOr}).edges();
    std::vector<Edge> changed;
    std::ranges::set_symmetric_difference(edges, model_.edges(), std::back_inserter(changed));
    if (round + 1 == rounds || ((settled || round > 1) && changed.size() <= edges.size() / 20))
      break;
    settled = Fit(edges);
  }
  return nodes;
}

void IncompleteRegressions::StartFromImputations(L1EbicOptions options) {
  constexpr PseudoLikelihoodOptions kBrief{.max_iterations = 8, .imputations = 3};
  Completion completion(data_);
  completion.Redraw(context_, model_, Rng(0));
  options.rule = EdgeRule::kOr;
  model_ = SelectByL1Ebic(context_, {completion.rows(), {}, data_.weights}, options).machine;
  FitConditionals(context_, {data_, {}, DefaultPenalty(model_, data_), Rng(0)}, kBrief, model_);
  neighbours_ = NeighbourLists(model_.units(), model_.edges());
}

bool IncompleteRegressions::Fit(std::span<const Edge> edges) {
  constexpr size_t kMostFitSteps = 5;
  // In standard errors. The model matters only in the rows that lack an end of an edge.
  const double settled = 0.7 / std::min(1.0, 2 * MostMissing(context_, data_, edges));
  if (!std::ranges::equal(edges, model_.edges())) {
    model_ = Regress(edges).machine;
    neighbours_ = NeighbourLists(model_.units(), model_.edges());
  }
  Anderson anderson;
  for (size_t step = 0; step < kMostFitSteps; ++step) {
    const Estimate next = Regress(model_.edges());
    double longest = 0;
    for (size_t i = 0; i < next.errors.size(); ++i) {
      longest = std::max(longest, std::abs(next.machine.parameters()[i] - model_.parameters()[i]) /
                                      next.errors[i]);
    }
    anderson.Advance(model_.parameters(), next.machine.parameters(), next.errors);
    if (longest < settled) return true;
  }
  return false;
}

// One regression of each column on its neighbours, made linear about the present model.
IncompleteRegressions::Estimate IncompleteRegressions::Regress(std::span<const Edge> edges) const {
  BoltzmannMachine next(data_.columns(), 0, edges);
  const std::vector<std::vector<uint32_t>> inputs = NeighbourLists(next.units(), next.edges());
  std::vector<double> errors(next.units(), 1);
  const Beliefs beliefs(context_, model_, data_);
  std::vector<FitEvidence> fits(inputs.size());
  std::vector<std::vector<double>> centres(inputs.size());
  context_.ForEach(inputs.size(), [&](size_t i) {
    next.biases()[i] = model_.biases()[i];
    if (tables_.column(i).constant()) return;
    const DesignMatrix design = beliefs.Design(i, inputs[i], Beliefs::Reach::kNeighbours);
    fits[i] = Weigh(design, i, inputs[i], FirstSlots(inputs[i].size()), 0);
    centres[i] = Centres(context_, design, fits[i]);
    next.biases()[i] = fits[i].biases[0].weight;
    errors[i] = fits[i].biases[0].error;
  });
  std::vector<size_t> taken(inputs.size());
  for (size_t e = 0; const auto [a, b] : next.edges()) {
    const WeightEvidence& there = fits[a].weights[taken[a]];
    const WeightEvidence& back = fits[b].weights[taken[b]];
    const double share = Square(there.error) / (Square(there.error) + Square(back.error));
    const double weight = next.weights()[e++] = std::lerp(there.weight, back.weight, share);
    errors.push_back(std::min(there.error, back.error));
    next.biases()[a] += (there.weight - weight) * centres[a][taken[a]++];
    next.biases()[b] += (back.weight - weight) * centres[b][taken[b]++];
  }
  return {std::move(next), std::move(errors)};
}

std::vector<FitEvidence> IncompleteRegressions::Weigh(std::span<const std::vector<uint32_t>> inputs,
                                                      double alpha) const {
  const Beliefs beliefs(context_, model_, data_);
  std::vector<FitEvidence> fits(inputs.size());
  Stage stage(context_, kTestingEdges, static_cast<double>(fits.size()));
  context_.ForEach(fits.size(), [&](size_t i) {
    if (!inputs[i].empty()) {
      fits[i] =
          Weigh(beliefs.Design(i, inputs[i]), i, inputs[i], FirstSlots(inputs[i].size()), alpha);
    }
    stage.Advance();
  });
  return fits;
}

IncompleteRegressions::Doubt IncompleteRegressions::DoubtOf(uint32_t target, uint32_t input) const {
  const PairCounts pair = tables_[{target, input}];
  Doubt doubt{std::max(0.0, 1 - pair.rows() / tables_.effective_rows())};
  // A regression holds the other variables' weights as if they were known. Where the path through a
  // common neighbour is mostly unseen, the error of its far edge is as large as that of its near
  // one.
  double unseen = 0;
  for (const uint32_t middle : neighbours_[target]) {
    if (!std::ranges::binary_search(neighbours_[input], middle)) continue;
    const double missing = tables_.MissingShare(middle);
    doubt.missing = std::max(doubt.missing, 2 * missing);
    unseen += Square(std::sinh(model_.Weight(target, middle) / 4)) * missing * pair.rows() /
              tables_[{middle, input}].rows();
  }
  // If the input tends to be known when the target has its rarer value, the rows that count vary
  // more than the regression expects.
  const double spread = Variance(pair.n00 + pair.n01, pair.n10 + pair.n11) /
                        Variance(tables_.column(target).zeros, tables_.column(target).ones);
  doubt.inflation = std::max(1.0, spread) * (1 + unseen / (1 + unseen));
  return doubt;
}

// Column i of `design` stands for inputs[i].
NodeFit IncompleteRegressions::Choose(const DesignMatrix& design, uint32_t target,
                                      std::span<const uint32_t> inputs, double price,
                                      double patience) const {
  // Rows whose inputs are scaled far down would otherwise draw out weights in the hundreds.
  constexpr double kMostWeight = 20;
  NodeFit node = FollowPath({context_, RegressionOn(design), FirstSlots(inputs.size())}, price,
                            patience, kMostWeight);
  std::vector<double> dues;
  for (const uint32_t slot : node.inputs) {
    dues.push_back(price * Square(std::min(1.0, 2 * DoubtOf(target, inputs[slot]).missing)));
  }
  while (!node.inputs.empty()) {
    const FitEvidence fit = Weigh(design, target, inputs, node.inputs, 0);
    std::vector<double> margins;
    for (size_t i = 0; i < dues.size(); ++i)
      margins.push_back(Square(fit.weights[i].wald) - dues[i]);
    const auto weakest = std::ranges::min_element(margins) - margins.begin();
    if (margins[weakest] >= 0) break;
    node.inputs.erase(node.inputs.begin() + weakest);
    dues.erase(dues.begin() + weakest);
  }
  if (node.inputs.size() < node.weights.size()) {
    Lasso rest(context_, RegressionOn(design), node.inputs);
    node.converged = (node.inputs.empty() || rest.Fit(node.lambda)) && node.converged;
    node.intercept = rest.intercept();
    node.weights.clear();
    std::vector<uint32_t> kept;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      if (rest.weights()[i] == 0) continue;
      kept.push_back(node.inputs[i]);
      node.weights.push_back(rest.weights()[i]);
    }
    node.inputs = std::move(kept);
  }
  for (uint32_t& slot : node.inputs) slot = inputs[slot];
  return node;
}

// Of the regression on the columns `slots` of `design`.
FitEvidence IncompleteRegressions::Weigh(const DesignMatrix& design, uint32_t target,
                                         std::span<const uint32_t> inputs,
                                         std::span<const uint32_t> slots, double alpha) const {
  std::vector<double> start = {model_.biases()[target]};
  for (const uint32_t slot : slots) start.push_back(model_.Weight(target, inputs[slot]));
  FitEvidence fit = WeighInputs(context_, RegressionOn(design), slots, std::move(start), alpha);
  for (size_t i = 0; i < slots.size(); ++i) {
    const double wider = std::sqrt(DoubtOf(target, inputs[slots[i]]).inflation);
    fit.weights[i].error *= wider;
    fit.weights[i].wald /= wider;
    fit.weights[i].score /= wider;
  }
  return fit;
}

}  // namespace boltzlab
