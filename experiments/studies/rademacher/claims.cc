#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/claims/analysis.h"
#include "experiments/studies/rademacher/rademacher.h"

namespace boltzlab::rademacher {
namespace {

constexpr double kRounding = 1e-9;

struct Statement {
  const char* id;
  const char* subject;  // In the audit table.
  const char* place;
  const char* text;
  bool equality;
  const char* measured;  // The class whose measured points also bear on it, if any.
  const char* anchor;    // In docs/rademacher.md, if the verdict rests on an argument.
  const char* remark;
};

constexpr std::array<Statement, 10> kStatements = {{
    {"B1", "equation 11", "eqs. 10 and 11",
     "Equation 11 is the free-energy part of the log-likelihood", true, "", "",
     "It counts the visible bias m times, which only loosens Theorem 1."},
    {"B2", "lemma 1", "Lemma 1", "Linear predictors have R at most B sqrt(2 ln d / n)", false,
     "linear", "",
     "It fails only at d = 1. For d of 2 or more it is true, though the printed proof has a gap."},
    {"B3", "lemma 2", "Lemma 2", "R(H) is at most R(F) + R(G) for h = ln(exp f + exp(f + g))",
     false, "", "lemma-2", "The cases illustrate the proof."},
    {"B4", "remark 2", "Remark 2",
     "A free bias adds nothing to the complexity of linear predictors", false, "", "",
     "A bias within C adds C times the mean absolute sign, so a free one adds infinity."},
    {"B5", "ln Z", "proof of Theorem 1", "The partition function adds nothing to the complexity",
     true, "", "", "ln Z varies with the parameters, so it stays inside the supremum."},
    {"B6", "theorem 1, free energy", "Theorem 1, as its proof reads",
     "The free energy has R at most m (B + W) sqrt(2 ln k / n)", false, "fe", "",
     "It is true without hidden biases, for k of 2 or more."},
    {"B7", "theorem 1, log-likelihood", "Theorem 1, as stated",
     "The log-likelihood has R at most m (B + W) sqrt(2 ln k / n)", false, "ll", "",
     "It fails only at k = 1. For k of 2 or more it is true, by a new proof."},
    {"B8", "lemma 3", "Lemma 3", "Mean-field CD-1 gives the log partition function as equation 48",
     true, "", "",
     "Equation 48 stands as the definition of a surrogate, once a sign in equation 45 is mended."},
    {"B9", "lemma 4", "Lemma 4", "The compositional class T has R at most W sqrt(2 ln |T| / n)",
     false, "", "lemma-4",
     "T is a continuum, so the bound as printed is infinite. It is true of finite subclasses."},
    {"B10", "corollary 1", "Corollary 1",
     "The CD-1 objective has R within the bound of Corollary 1", false, "cd", "",
     "It fails at k = 1. Its proof does not go through for any k, and larger k is open."},
}};

// The measured point that comes nearest to its printed bound, or goes furthest past it.
Evidence TightestPoint(const Table& bounds, const char* function) {
  std::vector<Evidence> points;
  const Table rows = bounds.Where({{"class", function}});
  for (size_t r = 0; r < rows.size(); ++r) {
    if (rows.Number(r, "pairs") == 0) continue;
    const double printed = rows.Number(r, "paper_bound");
    const Interval ratio = FromError(rows.Number(r, "estimate") / printed,
                                     rows.Number(r, "se") / printed, rows.Number(r, "pairs"));
    points.push_back({"",
                      fmt::format("largest measured R / bound ({}, k = {}, m = {}, n = {}, C = {})",
                                  rows.Text(r, "data"), rows.Text(r, "k"), rows.Text(r, "m"),
                                  rows.Text(r, "n"), rows.Text(r, "C")),
                      ratio, AtMost(ratio, 1)});
  }
  return std::ranges::max(points, {}, [](const Evidence& point) { return point.interval.value; });
}

Claim Evaluate(const Statement& statement, const Tables& tables) {
  const Table cases = tables.at("rademacher_audit").Where({{"subject", statement.subject}});
  const auto claimed = [&](size_t r) {
    return fmt::format("{}{:.7g}", statement.equality ? "" : "at most ",
                       cases.Number(r, "claimed"));
  };
  Claim claim{statement.id, fmt::format("Zhang, {}", statement.place), statement.text, claimed(0),
              statement.equality ? "The two sides are equal in each exact case."
                                 : "No exact case and no measured point exceeds the bound."};
  claim.remark = statement.remark;
  if (*statement.anchor != '\0')
    claim.proof = fmt::format("docs/rademacher.md#{}", statement.anchor);
  for (size_t r = 0; r < cases.size(); ++r) {
    const Interval value = Exactly(cases.Number(r, "value"));
    const double limit = cases.Number(r, "claimed");
    claim.evidence.push_back(
        {"", fmt::format("{} (the paper: {})", cases.Text(r, "case"), claimed(r)), value,
         statement.equality ? Within(value, limit, kRounding) : AtMost(value, limit + kRounding)});
  }
  if (*statement.measured != '\0') {
    claim.evidence.push_back(TightestPoint(tables.at("rademacher"), statement.measured));
  }
  return claim;
}

Claim CdRaisesComplexity(const Table& paired) {
  Claim claim{"B11", "Zhang, abstract", "CD-1 raises the Rademacher complexity", "CD - LL > 0",
              "On the same rows and signs, the complexity of the CD-1 objective less that of the "
              "log-likelihood is above 0. Each radius W is a setting."};
  claim.remark =
      "The paper compares two upper bounds, which says nothing of the quantities themselves. "
      "Both of ours are lower estimates, so this is evidence and not proof.";
  for (const double radius : Levels(paired, "W")) {
    const Table rows = paired.Where({{"W", radius}});
    for (size_t r = 0; r < rows.size(); ++r) {
      const Interval gap =
          FromError(rows.Number(r, "cd_minus_ll"), rows.Number(r, "se"), rows.Number(r, "pairs"));
      claim.evidence.push_back(
          {fmt::format("W = {}", radius),
           fmt::format("CD - LL on {}, n = {}", rows.Text(r, "data"), rows.Text(r, "n")), gap,
           Above(gap, 0)});
    }
  }
  return claim;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  std::vector<Claim> claims;
  for (const Statement& statement : kStatements)
    claims.push_back(Evaluate(statement, results.tables));
  claims.push_back(CdRaisesComplexity(results.tables.at("rademacher_paired")));
  return claims;
}

}  // namespace boltzlab::rademacher
