// The bounds beside what they are meant to limit: the gap between the training and the test
// likelihood of RBMs that are fitted to the corpus.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/learn/learner.h"
#include "core/workflow/score.h"
#include "experiments/claims/analysis.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/rademacher/rademacher.h"

namespace boltzlab::rademacher {
namespace {

// M of docs/rademacher.md for these rows, to about 2%.
double LargestCorrelation(const BitMatrix& rows, Rng rng) {
  constexpr size_t kDraws = 64;
  double total = 0;
  for (size_t draw = 0; draw < kDraws; ++draw) {
    std::vector<double> sums(rows.columns());
    double signs = 0;
    for (size_t r = 0; r < rows.rows(); ++r) {
      const double sign = rng.Uniform() < 0.5 ? 1 : -1;
      signs += sign;
      ForEachOne(rows.view().row(r), [&](size_t u) { sums[u] += 2 * sign; });
    }
    const auto [least, most] = std::ranges::minmax(sums);
    total += std::max(most - signs, signs - least);
  }
  return total / static_cast<double>(kDraws * rows.rows());
}

// Each of two samples is the other's test set, which cancels how hard each happens to be.
// `sizes` are the rows of a sample, the hidden units and the replicate.
Table FitBothWays(TaskContext context, const std::vector<size_t>& sizes, const BitMatrix& corpus) {
  const size_t n = sizes[0];
  const std::vector<size_t> order = Permutation(corpus.rows(), context.rng);
  const std::array<Observations, 2> samples = {
      {{corpus.Rows(std::span(order).first(n))}, {corpus.Rows(std::span(order).last(n))}}};
  FitOptions options;
  options.hidden = sizes[1];
  Table table(FittedSchema().columns);
  std::array<double, 5> means{};
  for (size_t own = 0; own < 2; ++own) {
    const BoltzmannMachine machine =
        Learn(context.kernels, samples.at(own), {}, options, context.rng.Fork(own)).machine;
    const auto score = [&](size_t s) {
      return ScoreRows(context.kernels, machine, samples.at(s), {}).likelihood.mean;
    };
    const RbmFamily family = FamilyOf(machine);
    const double M = LargestCorrelation(samples.at(own).values, context.rng.Fork("signs"));
    const std::array values = {score(own), score(own) - score(1 - own), LeastComplexity(family, M),
                               ProvedBound(kLogLikelihood, family, {MeanAbsoluteSign(n), M}),
                               PrintedBound(kLogLikelihood, family, n, 0)};
    for (size_t v = 0; v < means.size(); ++v) means.at(v) += values.at(v) / 2;
  }
  table.Add({n, sizes[1], sizes[2], means[0], means[1], means[2], means[3], means[4]});
  return table;
}

}  // namespace

TableSchema FittedSchema() {
  return {.name = "rademacher_fitted",
          .columns = {"n", "m", "replicate", "loglik_train", "gap", "least_complexity",
                      "proved_bound", "paper_bound"},
          .keys = {"n", "m", "replicate"},
          .estimates = {{"loglik_train"}, {"gap"}},
          .independent = {"n"},
          .rough = {AsSize("least_complexity"), AsSize("proved_bound"), AsSize("paper_bound")}};
}

void PlanFits(const Settings& settings, const Dataset& corpus, Plan& plan) {
  const size_t hidden = settings.Count("rademacher.fitted_hidden");
  std::set<size_t> sizes;
  for (const size_t n : settings.Counts("rademacher.fitted_rows")) {
    sizes.insert(std::min(n, corpus.rows / 2));  // A user's own table may be small.
  }
  std::vector<Task<Table>> parts;
  for (const size_t n : sizes) {
    for (size_t r = 0; r < settings.Count("rademacher.fitted_replicates"); ++r) {
      const std::string name = fmt::format("rademacher/fitted/n{}/r{}", n, r);
      parts.push_back(plan.Add({name, name, 1e-4 * static_cast<double>(n * hidden)}, FitBothWays,
                               {n, hidden, r}, corpus.matrix));
    }
  }
  plan.Output("rademacher", FittedSchema().name, parts);
}

std::string FittedSentence(const Results& results) {
  const Table& fits = results.tables.at("rademacher_fitted");
  if (fits.empty()) return "";
  const std::vector<double> sizes = Levels(fits, "n");
  const Table rows = fits.Where({{"n", sizes[sizes.size() / 2]}});
  const auto mean = [&](const char* column) { return MeanOf(rows, column).value; };
  const double loss = -mean("loglik_train");
  const auto vacuous =
      std::ranges::count_if(std::array{"least_complexity", "proved_bound", "paper_bound"},
                            [&](const char* bound) { return 2 * mean(bound) > loss; });
  constexpr std::array kJudgements = {
      "The paper's main bound and ours both say something about a fitted machine.",
      "Of the paper's main bound and ours, only one says something about a fitted machine.",
      "The paper's main bound and ours are both too loose to say anything about a fitted machine.",
      "No such bound can say anything about a fitted machine, because the complexity itself is too "
      "large."};
  return fmt::format(
      "{} Trained on {} rows, one scores {:.1f}% worse on new rows. The paper's bound allows "
      "{:.0f}%, and ours {:.0f}%.",
      kJudgements.at(vacuous), rows.Text(0, "n"), 100 * mean("gap") / loss,
      200 * mean("paper_bound") / loss, 200 * mean("proved_bound") / loss);
}

Figure Emblem(const Results& results) {
  const Table& fits = results.tables.at("rademacher_fitted");
  const auto twice = [&](const char* column) {
    return Along(fits, "n", [&](const Table& rows) {
      return MeanInterval(Scaled(ByReplicate(rows, column), 2));
    });
  };
  const auto loss = [](const Table& rows) { return Exactly(-MeanOf(rows, "loglik_train").value); };
  const Panel gaps{"Bounds against real overfitting",
                   {"training rows n", true, Levels(fits, "n")},
                   {"nats a row", true},
                   {{"2R by Theorem 1", kVermilion, Mark::kBand, twice("paper_bound")},
                    {"2R at most (ours)", kSky, Mark::kBand, twice("proved_bound")},
                    {"2R at least (ours)", kBlue, Mark::kBand, twice("least_complexity")},
                    {"the whole loss", kGrey, Mark::kDashed, Along(fits, "n", loss)},
                    {"measured gap", kBlack, Mark::kPoints, MeansAlong(fits, "n", "gap")}}};
  Figure figure{"summary_zhang",
                "Above zero, the measured complexity of CD-1 is higher than that of the "
                "log-likelihood (LL), for a small machine on random rows whose share of 1s is in "
                "the legend. Both are lower estimates, "
                "so no grade rests on them.",
                {CdAgainstLikelihood(results)}};
  if (fits.empty()) return figure;
  figure.panels.push_back(gaps);
  figure.caption += fmt::format(
      " The gap is between the training and the test log-likelihood of RBMs with {} hidden units, "
      "fitted to the corpus. Its bounds are for the smallest family that holds each fit, and say "
      "nothing where they exceed the whole loss, the negative log-likelihood itself.",
      fits.Text(0, "m"));
  return figure;
}

}  // namespace boltzlab::rademacher
