// Conditional CIF: Confident-Information-First with the other variables held in the model. The
// confidence of confidence.h sees two variables alone, so in a chain a-b-c it also links a and c.
// Here an edge's confidence is the squared Fisher distance from the joint fit to the nearest model
// without the edge,
//
//   confidence = weight^2 / (G^-1)_ee,
//
// where G is the Fisher matrix of that fit. For an edge that is truly absent, rows * confidence
// tends to chi-square(1). Edges are kept by the rule of Benjamini and Hochberg over all pairs,
// which bounds the expected share of false edges among those kept.
//
// A small model uses its exact G. A larger one uses the logistic regression of each variable on
// the others, and averages the two scores that an edge gets. Chi-square is a poor guide when the
// weights are many for the rows, so then only the pairs that a lasso with BIC picks at either end
// are fitted and tested. evidence.h says how separation and rare columns are handled.
//
// With missing cells the regressions are those of incomplete.h, at any size.
#ifndef BOLTZLAB_CORE_SELECT_CONDITIONAL_H_
#define BOLTZLAB_CORE_SELECT_CONDITIONAL_H_

#include <cstddef>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct ConditionalOptions {
  double alpha = 0.05;  // The false discovery rate.
  // The passes over all states that an exact Fisher matrix is expected to take, with its tests.
  double passes = 512;
  // Every pair is fitted if there are this many rows for each variable, and no more variables than
  // `most_unscreened`, beyond which that is slow. Otherwise the lasso screens the pairs.
  double rows_per_variable = 100;
  size_t most_unscreened = 128;
};

struct ConditionalScore {
  Edge edge;
  double theta = 0;  // Its weight with every tested pair in the model.
  double confidence = 0;
  // Of rows * confidence, or of the likelihood ratio where that is less, each divided by 1 + (the
  // tested pairs at the edge's two ends) / rows. The rows are first divided by the design effect.
  double p_value = 1;
};

struct ConditionalSummary {
  std::vector<Edge> edges;  // Those selected, in order.
  // The pairs that were tested, in order. The others have a constant column or were screened out.
  std::vector<ConditionalScore> scores;
  bool exact = false;
  bool screened = false;
  // kIterationLimit if a fit behind the scores did not converge.
  StopReason reason = StopReason::kConverged;
};

ConditionalSummary SelectByConditionalCif(const Context& context, const Observations& data,
                                          const ConditionalOptions& options);

// The lasso counts rows as if they were independent and equally heavy. So each of `edges` for which
// that overstates the evidence is judged again by its sandwich variance, among the others that are
// left. It must pass the test above, and pay the price of a weight in the EBIC with this `gamma`.
// This returns the edges that stay: all, if there are no weights or clusters.
std::vector<Edge> ConfirmedBySandwich(const Context& context, const Observations& data,
                                      std::vector<Edge> edges, double gamma);

// The largest of `p_values` that the rule of Benjamini and Hochberg keeps among `tests` tests, or
// -1 if it keeps none. Tests that are not listed count as p = 1.
double BenjaminiHochbergCutoff(std::vector<double> p_values, size_t tests, double alpha);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_CONDITIONAL_H_
