#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/claims/analysis.h"
#include "experiments/studies/theory/theory.h"

namespace boltzlab::theory {
namespace {

std::string Place(std::string_view where) { return fmt::format("Zhao et al., {}", where); }

// A NaN counts as the worst of all.
double WorstError(const Table& rows) {
  return std::ranges::max(rows.Numbers("error"), {},
                          [](double error) { return std::isnan(error) ? HUGE_VAL : error; });
}

Claim IdentityClaim(const Identity& identity, const Table& errors) {
  const Table rows = errors.Where({{"claim", identity.id}});
  const Interval worst = Exactly(WorstError(rows));
  return {identity.id,
          Place(identity.place),
          identity.statement,
          "0",
          fmt::format("The worst {} is at most {}.", identity.error_means, identity.tolerance),
          {{"", fmt::format("worst error in {} cases", rows.size()), worst,
            AtMost(worst, identity.tolerance)}}};
}

// `distance` is "projected" or "truncated".
Claim OptimalityClaim(const char* id, const char* place, const char* reading, const char* distance,
                      const Table& optimality) {
  constexpr double kRounding = 1e-9;
  Claim claim{
      id, Place(place),
      fmt::format("The tailored coordinates keep the most expected distance ({})", reading),
      "margin > 0",
      "On every distribution, they keep more of the squared distance than any other choice of as "
      "many mixed coordinates. Each way of making neighbours uniform is a setting."};
  for (const auto& [neighbours, setting] :
       {std::pair("surface", "uniform on the ellipsoid's surface"),
        {"fisher", "uniform in the Fisher metric"}}) {
    for (const double n : Levels(optimality, "variables")) {
      const Table rows =
          optimality.Where({{"variables", n}, {"neighbours", neighbours}, {"distance", distance}});
      double least = std::ranges::min(Minus(rows.Numbers("tailored"), rows.Numbers("best_other")));
      if (std::abs(least) < kRounding) least = 0;
      claim.evidence.push_back({setting,
                                fmt::format("least margin over the best other choice, n = {}", n),
                                Exactly(least), Above(Exactly(least), 0)});
    }
  }
  return claim;
}

Claim VanishingClaim(const Table& vanishing) {
  const std::vector<double> epsilons = Levels(vanishing, "epsilon");
  const Interval slope = MeanInterval(
      Scaled(Contrast(vanishing, "log10_theta_share", "epsilon", epsilons.back(), epsilons.front()),
             1 / std::log10(epsilons.back() / epsilons.front())));
  const Interval last =
      MeanOf(vanishing.Where({{"epsilon", epsilons.front()}}), "log10_theta_share");
  return {"P12",
          Place("section III-A"),
          "On sparse distributions, the high-order share of the distance vanishes with epsilon",
          "tends to 0",
          "Under the paper's perturbation the share falls with epsilon, and is under 0.1% at the "
          "smallest.",
          {{"", "slope of log share against log epsilon", slope, Above(slope, 0)},
           {"", fmt::format("log10 of the share at epsilon = {}", epsilons.front()), last,
            Below(last, -3)}}};
}

std::vector<Claim> TestClaims(const Table& level) {
  constexpr double kRelativeMargin = 0.2;
  const double n = Levels(level, "samples").back();
  const Table rows = level.Where({{"samples", n}});
  Claim law{"P13", Place("section V-A"), "For independent variables, N rho tends to chi-square(1)",
            "tails of 0.5, 0.05 and 0.01",
            "At the largest N, the share of pairs beyond each quantile is within a fifth of its "
            "nominal value."};
  for (const auto& [column, tail] :
       {std::pair("tail_05", 0.05), {"tail_50", 0.5}, {"tail_01", 0.01}}) {
    const Interval share = MeanOf(rows, column);
    law.evidence.push_back({"", fmt::format("share in the upper {} tail at N = {}", tail, n), share,
                            Within(share, tail, kRelativeMargin * tail)});
  }
  const Interval kept = MeanOf(rows, "kept");
  Claim size{
      "P14",
      Place("Algorithm 1"),
      "Algorithm 1 tests at the level alpha",
      fmt::format("{}", kPaperAlpha),
      "At the largest N, the share of independent pairs that it keeps is within a fifth of alpha.",
      {{"", fmt::format("share kept at N = {}", n), kept,
        Within(kept, kPaperAlpha, kRelativeMargin * kPaperAlpha)}}};
  size.remark =
      "It doubles a p-value that is already two-sided, so its level is alpha / 2: it errs on the "
      "safe side.";
  return {law, size};
}

Figure ProjectionFigure(const Table& runs) {
  const Axis x{"iteration", true};
  const Axis y{"KL divergence (nats)", true};
  Panel mean{"Mean over the runs",
             x,
             y,
             {{"onto the data", kVermilion, Mark::kBand, MeansAlong(runs, "iteration", "before")},
              {"onto the machines", kSky, Mark::kBand, MeansAlong(runs, "iteration", "after")}}};
  Panel each{"Single runs", x, y};
  for (const double replicate : Levels(runs, "replicate")) {
    if (replicate >= 10) break;
    each.series.push_back(
        {"", kGrey, Mark::kLine,
         MeansAlong(runs.Where({{"replicate", replicate}}), "iteration", "after")});
  }
  return {"iterative_projection",
          "Iterative projection on random targets, for a machine with every edge among its visible "
          "and two "
          "hidden units: the joint divergence after each of the two projections, with 95% bands.",
          {mean, each}};
}

Figure ChecksFigure(const Table& vanishing, const Table& level) {
  const std::vector<double> sizes = Levels(level, "samples");
  return {
      "theory_checks",
      "Section III-A, and the real level of Algorithm 1 on independent pairs, with 95% intervals.",
      {{"High-order share of the distance",
        {"epsilon", true},
        {"log10 of the share (squared distance)"},
        {{"", kVermilion, Mark::kBand, MeansAlong(vanishing, "epsilon", "log10_theta_share")}}},
       {"Independent pairs kept",
        {"sample size N (rows)", true, sizes},
        {.label = "share of pairs", .range = {{0, 1.2 * kPaperAlpha}}},
        {kCifHtest.Draw(MeansAlong(level, "samples", "kept")),
         ReferenceLine("alpha", kBlack, sizes, kPaperAlpha)}}}};
}

Grid OptimalityGrid(const Table& optimality) {
  Grid grid{{"n", "Neighbours", "Distance", "Choices", "Tailored", "Best other"}};
  const Table first = optimality.Where({{"replicate", 0}});
  for (size_t r = 0; r < first.size(); ++r) {
    const auto same = [&](const char* key) { return Table::Condition(key, first.At(r, key)); };
    const Table rows = optimality.Where({same("variables"), same("neighbours"), same("distance")});
    grid.rows.push_back({first.Text(r, "variables"), first.Text(r, "neighbours"),
                         first.Text(r, "distance"), first.Text(r, "choices"),
                         fmt::format("{:.4f}", MeanOf(rows, "tailored").value),
                         fmt::format("{:.4f}", MeanOf(rows, "best_other").value)});
  }
  return grid;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  std::vector<Claim> claims;
  for (const Identity& identity : Identities()) {
    claims.push_back(IdentityClaim(identity, results.tables.at("theory")));
  }
  const Table& optimality = results.tables.at("theory_optimality");
  claims.push_back(OptimalityClaim("P10", "Proposition 3.1", "between the projections", "projected",
                                   optimality));
  claims.push_back(
      OptimalityClaim("P11", "Appendix D", "with the metric truncated", "truncated", optimality));
  claims.push_back(VanishingClaim(results.tables.at("theory_vanishing")));
  std::ranges::copy(TestClaims(results.tables.at("theory_level")), std::back_inserter(claims));
  return claims;
}

std::vector<Block> Headline(const Results& results) {
  const Table& errors = results.tables.at("theory");
  const Table& level = results.tables.at("theory_level");
  return {Paragraph{fmt::format(
      "The worst error in {} checks of the identities is {:.1e}. At alpha = {}, Algorithm 1 keeps "
      "{:.1f}% "
      "of independent pairs.",
      errors.size(), WorstError(errors), kPaperAlpha,
      100 * MeanOf(level.Where({{"samples", Levels(level, "samples").back()}}), "kept").value)}};
}

Section ReportSection(const Results& results) {
  return {
      "theory",
      "The first paper's theory, by number",
      {Headline(results)[0], ProjectionFigure(results.tables.at("theory_projection")),
       ChecksFigure(results.tables.at("theory_vanishing"), results.tables.at("theory_level")),
       Paragraph{
           "Proposition 3.1 does not say in which sense its neighbours are uniform, so we try two: "
           "on the ellipsoid's surface in coordinates, and in the Fisher metric. \"Projected\" is "
           "the distance between the projections, in their own metric. \"Truncated\" keeps a block "
           "of the whole metric, as Appendix D does, and can exceed the whole distance. The table "
           "gives the mean share of the squared distance that is kept."},
       OptimalityGrid(results.tables.at("theory_optimality"))}};
}

}  // namespace boltzlab::theory
