#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/claims/analysis.h"
#include "experiments/studies/theory/theory.h"

namespace boltzlab::theory {
namespace {

// A NaN counts as the worst of all.
double WorstError(const Table& rows) {
  return std::ranges::max(rows.Numbers("error"), {},
                          [](double error) { return std::isnan(error) ? HUGE_VAL : error; });
}

Claim IdentityClaim(const Identity& identity, const Table& errors) {
  const Table rows = errors.Where({{"claim", identity.id}});
  const Evidence worst{fmt::format("worst error in {} cases", rows.size()), WorstError(rows),
                       AtMost(identity.tolerance)};
  return {identity.id,
          kZhao,
          Role::kIdentity,
          identity.place,
          identity.statement,
          "0",
          fmt::format("The worst {} is at most {}.", identity.error_means, identity.tolerance),
          {{.evidence = {worst}}}};
}

// By how much the share in `column` exceeds that in `rival`, at the least, and 0 for a tie.
double LeastMargin(const Table& rows, const char* column, const char* rival) {
  constexpr double kRounding = 1e-9;
  const double least = std::ranges::min(Minus(rows.Numbers(column), rows.Numbers(rival)));
  return std::abs(least) < kRounding ? 0 : least;
}

Claim TruncationClaim(const Table& optimality) {
  Claim claim{
      "P11",
      kZhao,
      Role::kSupporting,
      "Appendix D",
      "The tailored coordinates also keep the most when the metric is truncated, as in the proof",
      "margin >= 0",
      "On every distribution, they keep at least as much of the squared distance as any other "
      "choice of as many mixed coordinates. Each way of making neighbours uniform is a setting."};
  for (const auto& [neighbours, level] :
       {std::pair("surface", "uniform on the ellipsoid's surface"),
        {"fisher", "uniform in the Fisher metric"}}) {
    Trial& trial = claim.trials.emplace_back(Trial{{{"how the neighbours are spread", level}}});
    for (const double n : Levels(optimality, "variables")) {
      const Table rows = optimality.Where(
          {{"variables", n}, {"neighbours", neighbours}, {"distance", "truncated"}});
      trial.evidence.push_back({fmt::format("least margin over the best other choice, n = {}", n),
                                LeastMargin(rows, "tailored", "best_other"), AtLeast(0)});
    }
  }
  return claim;
}

Claim OptimalityClaim(const Table& submanifolds) {
  Claim claim{
      .id = "P10",
      .paper = kZhao,
      .role = Role::kCentral,
      .place = "Proposition 3.1",
      .statement = "The tailored coordinates keep the most expected Fisher distance",
      .paper_value = "margin >= 0",
      .rule =
          "On every distribution, their projection keeps as much of the squared distance as "
          "that onto the best submanifold of as many dimensions. Neighbours are uniform on "
          "the ellipsoid's surface, as in Appendix D.",
      .trials = {Trial()}};
  for (const double n : Levels(submanifolds, "variables")) {
    const Table rows = submanifolds.Where({{"variables", n}});
    const double margin = LeastMargin(rows, "tailored", "best");
    claim.trials[0].evidence.push_back(
        {fmt::format("least margin over the best submanifold, n = {}", n), margin, AtLeast(0),
         fmt::format("n = {}", n)});
    if (margin >= 0) continue;
    const Draws gaps = Minus(rows.Numbers("least_of_a"), rows.Numbers("largest_of_b"));
    claim.remarks[Grade::kHoldsInPart] = claim.remarks[Grade::kDoesNotHold] = fmt::format(
        "At n = {}, an eigenvalue of B exceeds one of A on {} of {} targets, and the best "
        "submanifold keeps up to {:.2g} more of the squared distance.",
        n, std::ranges::count_if(gaps, [](double gap) { return gap < 0; }), gaps.size(), -margin);
  }
  return claim;
}

// It is Proposition 3.1 at the order of a VBM, once the VBM is known to have those coordinates.
Claim CorollaryClaim(Claim claim, const Claim& vbm_is_tailored) {
  claim.id = "P15";
  claim.role = Role::kSupporting;
  claim.place = "Corollary 4.1";
  claim.statement = "The VBM is the submanifold of its size that keeps the most expected distance";
  claim.rule = fmt::format("A fitted VBM has the tailored coordinates of order {} ({}). {}", kOrder,
                           vbm_is_tailored.id, claim.rule);
  std::vector<Evidence>& evidence = claim.trials[0].evidence;
  for (const Evidence& size : std::vector(evidence)) {
    Evidence& premise = evidence.emplace_back(vbm_is_tailored.trials[0].evidence[0]);
    premise.part = size.part;
    premise.measure =
        fmt::format("{}, the premise for {}: {}", vbm_is_tailored.id, size.part, premise.measure);
  }
  return claim;
}

Claim VanishingClaim(const Table& vanishing) {
  const std::vector<double> epsilons = Levels(vanishing, "epsilon");
  const Draws slopes =
      Scaled(Contrast(vanishing, "log10_theta_share", "epsilon", epsilons.back(), epsilons.front()),
             1 / std::log10(epsilons.back() / epsilons.front()));
  const Draws last =
      ByReplicate(vanishing.Where({{"epsilon", epsilons.front()}}), "log10_theta_share");
  return {"P12",
          kZhao,
          Role::kSupporting,
          "section III-A",
          "On sparse distributions, the high-order share of the distance vanishes with epsilon",
          "tends to 0",
          "Under the paper's perturbation the share falls with epsilon, and is under 0.1% at the "
          "smallest.",
          {{.evidence = {{"slope of log share against log epsilon", MomentsOf(slopes), Above(0)},
                         {fmt::format("log10 of the share at epsilon = {}", epsilons.front()),
                          MomentsOf(last), Below(-3)}}}}};
}

std::vector<Claim> TestClaims(const Table& level) {
  constexpr double kRelativeMargin = 0.2;
  const double n = Levels(level, "samples").back();
  const auto share = [&](const char* column) {
    return MomentsOf(ByReplicate(level.Where({{"samples", n}}), column));
  };
  Claim law{"P13",
            kZhao,
            Role::kSupporting,
            "section V-A",
            "For independent variables, N times the confidence follows the chi-square law",
            "tails of 0.5, 0.05 and 0.01",
            "At the largest N, the share of pairs beyond each quantile is within a fifth of its "
            "nominal value.",
            {Trial()}};
  for (const auto& [column, tail] :
       {std::pair("tail_05", 0.05), {"tail_50", 0.5}, {"tail_01", 0.01}}) {
    law.trials[0].evidence.push_back({fmt::format("share in the upper {} tail at N = {}", tail, n),
                                      share(column), Within(tail, kRelativeMargin * tail)});
  }
  const auto keeps = [&](double nominal) {
    return std::vector<Evidence>{{fmt::format("share kept at N = {}, against {}", n, nominal),
                                  share("kept"), Within(nominal, kRelativeMargin * nominal)}};
  };
  return {law,
          {.id = "P14",
           .paper = kZhao,
           .place = "Algorithm 1",
           .statement = "The significance test of Algorithm 1 has its stated level, alpha",
           .paper_value = fmt::format("{}", kPaperAlpha),
           .rule = "At the largest N, the share of independent pairs that it keeps is within a "
                   "fifth of the level.",
           .trials = {{.evidence = keeps(kPaperAlpha)}},
           .mend = "with alpha / 2 for the level",
           .mended = keeps(kPaperAlpha / 2),
           .remarks = {{Grade::kHoldsWithACorrection,
                        "It doubles a p-value that is already two-sided, and so errs on the safe "
                        "side."}}}};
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
  return {
      "iterative_projection",
      "Iterative projection on random targets, for a machine with every edge among its visible and "
      "two hidden units: the joint divergence after each of the two projections, with 95% bands.",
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

Grid SubmanifoldsGrid(const Table& rows) {
  Grid grid{{"n", "Target", "Least eigenvalue of A", "Largest of B", "Tailored", "Best of all"}};
  for (size_t r = 0; r < rows.size(); ++r) {
    grid.rows.push_back({rows.Text(r, "variables"), rows.Text(r, "target"),
                         fmt::format("{:.4f}", rows.Number(r, "least_of_a")),
                         fmt::format("{:.4f}", rows.Number(r, "largest_of_b")),
                         fmt::format("{:.9f}", rows.Number(r, "tailored")),
                         fmt::format("{:.9f}", rows.Number(r, "best"))});
  }
  return grid;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  std::vector<Claim> claims;
  for (const Identity& identity : Identities()) {
    claims.push_back(IdentityClaim(identity, results.tables.at("theory")));
  }
  const Claim optimality = OptimalityClaim(results.tables.at("theory_submanifolds"));
  claims.push_back(optimality);
  claims.push_back(TruncationClaim(results.tables.at("theory_optimality")));
  claims.push_back(VanishingClaim(results.tables.at("theory_vanishing")));
  std::ranges::copy(TestClaims(results.tables.at("theory_level")), std::back_inserter(claims));
  claims.push_back(CorollaryClaim(optimality, *std::ranges::find(claims, "P6", &Claim::id)));
  return claims;
}

std::vector<Block> Headline(const Results& results) {
  const Table& errors = results.tables.at("theory");
  const Table& level = results.tables.at("theory_level");
  const Table uniform = results.tables.at("theory_submanifolds").Where({{"target", "uniform"}});
  const double n = Levels(uniform, "variables").back();
  return {Paragraph{fmt::format(
      "With {} variables, the tailored coordinates are {:.1f}% of all, and around the uniform "
      "distribution they keep {:.1f}% of the squared distance. "
      "The worst error in {} checks of the identities is {:.1e}. At the {:.0f}% level, the paper's "
      "significance test keeps "
      "{:.1f}% of independent pairs.",
      n, 100 * n * (n + 1) / 2 / (std::exp2(n) - 1),
      100 * uniform.Where({{"variables", n}}).Number(0, "tailored"), errors.size(),
      WorstError(errors), 100 * kPaperAlpha,
      100 * MeanOf(level.Where({{"samples", Levels(level, "samples").back()}}), "kept").value)}};
}

Section ReportSection(const Results& results) {
  return Article{
      "theory",
      "The first paper's theory, by number",
      "Of all submanifolds of as many dimensions, that of the low-order coordinates keeps the most "
      "expected Fisher distance, and a Boltzmann machine is the model that keeps just those. An "
      "edge's confidence can be tested against chi-square.",
      "We checked each identity on random distributions. The first table holds the low-order "
      "coordinates against the best of all submanifolds, which follows from the eigenvalues of the "
      "Fisher matrix's blocks A and B. The second holds them against every other choice of "
      "coordinates, with neighbours uniform on the ellipsoid's surface, as in Appendix D, or in "
      "the Fisher metric. \"Projected\" is the distance between the projections, in their own "
      "metric. \"Truncated\" keeps a block of the whole metric, as Appendix D does, and can exceed "
      "the whole distance. Both tables give the share of the squared distance that is kept.",
      {SubmanifoldsGrid(results.tables.at("theory_submanifolds")),
       OptimalityGrid(results.tables.at("theory_optimality")),
       ProjectionFigure(results.tables.at("theory_projection")),
       ChecksFigure(results.tables.at("theory_vanishing"), results.tables.at("theory_level"))},
      Headline(results)}
      .ToSection();
}

}  // namespace boltzlab::theory
