#include <fmt/format.h>

#include <algorithm>

#include "experiments/claims/analysis.h"
#include "experiments/studies/rademacher/rademacher.h"

namespace boltzlab::rademacher {
namespace {

constexpr double kRounding = 1e-9;
constexpr const char* kEqualityRule = "The two sides are equal in each exact case.";
constexpr const char* kBoundRule = "No exact case and no measured point exceeds the bound.";

// A claim, and where in the tables its evidence is.
struct Audited {
  Claim claim;
  std::string subject;   // In the audit. The cases of its mend have ", corrected" after it.
  std::string measured;  // The class whose measured points also bear on it, if any.
};

std::vector<Audited> Statements() {
  using enum Grade;
  return {{{.id = "B1",
            .place = "eqs. 10 and 11",
            .statement = "Equation 11 is the free-energy part of the log-likelihood",
            .rule = kEqualityRule,
            .mend = "with the visible bias counted once",
            .remarks = {{kHoldsWithACorrection, "Counting it m times only loosens Theorem 1."}}},
           "equation 11"},
          {{.id = "B2",
            .place = "Lemma 1",
            .statement = "Linear predictors have R at most B sqrt(2 ln d / n)",
            .rule = kBoundRule,
            .mend = "for d of 2 or more",
            .proof = "docs/rademacher.md#lemma-1"},
           "lemma 1",
           "linear"},
          {{.id = "B3",
            .place = "Lemma 2",
            .statement = "R(H) is at most R(F) + R(G) for h = ln(exp f + exp(f + g))",
            .rule = kBoundRule,
            .proof = "docs/rademacher.md#lemma-2"},
           "lemma 2"},
          {{.id = "B4",
            .place = "Remark 2",
            .statement = "A free bias adds nothing to the complexity of linear predictors",
            .rule = kBoundRule,
            .remarks = {{kDoesNotHold,
                         "A bias within C adds C times the mean absolute sign, so a free one adds "
                         "infinity."}}},
           "remark 2"},
          {{.id = "B5",
            .place = "proof of Theorem 1",
            .statement = "The partition function adds nothing to the complexity",
            .rule = kEqualityRule,
            .remarks = {{kDoesNotHold,
                         "ln Z varies with the parameters, so it stays inside the supremum."}}},
           "ln Z"},
          {{.id = "B6",
            .place = "Theorem 1, as its proof reads",
            .statement = "The free energy has R at most m (B + W) sqrt(2 ln k / n)",
            .rule = kBoundRule,
            .remarks = {{kDoesNotHold, "It grows without limit in the hidden biases."}}},
           "theorem 1, free energy",
           "fe"},
          {{.id = "B7",
            .role = Role::kCentral,
            .place = "Theorem 1",
            .statement = "The log-likelihood has R at most m (B + W) sqrt(2 ln k / n)",
            .rule = kBoundRule,
            .gist = "Theorem 1 bounds the complexity of an RBM's log-likelihood",
            .mend = "with at least two visible units",
            .remarks = {{kHoldsWithACorrection, "It needs a new proof, which we give."}},
            .proof = "docs/rademacher.md#theorem-1-for-the-log-likelihood"},
           "theorem 1, log-likelihood",
           "ll"},
          {{.id = "B8",
            .place = "Lemma 3",
            .statement = "Mean-field CD-1 gives the log partition function as equation 48",
            .rule = kEqualityRule,
            .remarks = {{kDoesNotHold,
                         "Equation 48 stands as the definition of a surrogate, once a sign in "
                         "equation 45 is mended."}}},
           "lemma 3"},
          {{.id = "B9",
            .place = "Lemma 4",
            .statement = "The compositional class T has R at most W sqrt(2 ln |T| / n)",
            .rule = "No finite part of T exceeds the bound.",
            .remarks = {{kHolds,
                         "But the whole of T is a continuum, and for it the bound is infinite."}},
            .proof = "docs/rademacher.md#lemma-4"},
           "lemma 4, finite"},
          {{.id = "B10",
            .role = Role::kCentral,
            .place = "Corollary 1",
            .statement = "The CD-1 objective has R within the bound of Corollary 1",
            .rule = std::string(kBoundRule) +
                    " It holds at a size where our own proved bound is below it.",
            .gist = "Corollary 1 bounds the complexity under CD-1",
            .remarks = {{kHoldsInPart, "Its proof does not go through for any k."}}},
           "corollary 1",
           "cd"}};
}

std::vector<Evidence> ExactCases(const Table& cases, bool equality) {
  std::vector<Evidence> evidence;
  for (size_t r = 0; r < cases.size(); ++r) {
    const double limit = cases.Number(r, "claimed");
    evidence.push_back({fmt::format("{} (the paper: {}{:.7g})", cases.Text(r, "case"),
                                    equality ? "" : "at most ", limit),
                        cases.Number(r, "value"),
                        equality ? Within(limit, kRounding) : AtMost(limit + kRounding)});
  }
  return evidence;
}

// The measured point that comes nearest to its printed bound, or goes furthest past it. Every
// measured point has at least two visible units.
Evidence TightestPoint(const Table& rows) {
  std::vector<Evidence> points;
  for (size_t r = 0; r < rows.size(); ++r) {
    if (rows.Number(r, "pairs") == 0) continue;
    const double printed = rows.Number(r, "paper_bound");
    points.push_back({fmt::format("largest measured R / bound ({}, k = {}, m = {}, n = {}, C = {})",
                                  rows.Text(r, "data"), rows.Text(r, "k"), rows.Text(r, "m"),
                                  rows.Text(r, "n"), rows.Text(r, "C")),
                      FromError(rows.Number(r, "estimate") / printed,
                                rows.Number(r, "se") / printed, rows.Number(r, "pairs")),
                      AtMost(1)});
  }
  return std::ranges::max(
      points, {}, [](const Evidence& point) { return std::get<Moments>(point.value).mean; });
}

Claim Evaluate(const Audited& audited, const Tables& tables) {
  Claim claim = audited.claim;
  claim.paper = kZhang;
  const bool equality = claim.rule == kEqualityRule;
  const Table& audit = tables.at("rademacher_audit");
  const Table cases = audit.Where({{"subject", audited.subject}});
  if (cases.empty()) return claim;
  claim.paper_value =
      fmt::format("{}{:.7g}", equality ? "" : "at most ", cases.Number(0, "claimed"));
  claim.trials = {{.evidence = ExactCases(cases, equality)}};
  claim.mended = ExactCases(audit.Where({{"subject", audited.subject + ", corrected"}}), equality);
  if (!audited.measured.empty()) {
    const Evidence tightest =
        TightestPoint(tables.at("rademacher").Where({{"class", audited.measured}}));
    claim.trials[0].evidence.push_back(tightest);
    if (!claim.mend.empty()) claim.mended.push_back(tightest);
  }
  return claim;
}

// A measured point cannot prove Corollary 1, but our own bound can, where it is the smaller.
void AddProvedRange(const Results& results, Claim& corollary) {
  const size_t k = results.settings.Count("rademacher.k");
  const size_t m = results.settings.Count("rademacher.m");
  const Table rows =
      results.tables.at("rademacher")
          .Where({{"class", "cd"}, {"data", kAnyData}, {"k", k}, {"m", m}, {"W", 1}});
  double worst = 0;
  for (size_t r = 0; r < rows.size(); ++r) {
    worst = std::max(worst, rows.Number(r, "proved_bound") / rows.Number(r, "paper_bound"));
  }
  std::vector<Evidence>& evidence = corollary.trials.at(0).evidence;
  for (Evidence& piece : evidence) {
    if (std::holds_alternative<double>(piece.value)) piece.part = "a single visible unit";
  }
  evidence.push_back(
      {"largest proved bound / printed bound, over n and VC", worst,
       [](const Interval& ratio) { return std::max(AtMost(1)(ratio), Outcome::kUnclear); },
       fmt::format("an ordinary machine ({} x {} units, W = 1)", k, m)});
}

Claim CdRaisesComplexity(const Table& paired) {
  Claim claim{
      .id = "B11",
      .paper = kZhang,
      .role = Role::kCentral,
      .place = "abstract",
      .statement = "CD-1 raises the Rademacher complexity",
      .paper_value = "CD - LL > 0",
      .rule =
          "On the same rows and signs, the complexity of the CD-1 objective less that of the "
          "log-likelihood is above 0. Each radius W is a setting. The paper compares two upper "
          "bounds, which says nothing of the quantities themselves; both of ours are lower "
          "estimates, so this is evidence and not proof.",
      .gist = "CD-1 raises the complexity"};
  for (const double radius : Levels(paired, "W")) {
    Trial& trial = claim.trials.emplace_back(
        Trial{{{"the size of the weights", fmt::format("W = {}", radius)}}});
    const Table rows = paired.Where({{"W", radius}});
    for (size_t r = 0; r < rows.size(); ++r) {
      trial.evidence.push_back(
          {fmt::format("CD - LL on {}, n = {}", rows.Text(r, "data"), rows.Text(r, "n")),
           FromError(rows.Number(r, "cd_minus_ll"), rows.Number(r, "se"), rows.Number(r, "pairs")),
           Above(0)});
    }
  }
  return claim;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  std::vector<Claim> claims;
  for (const Audited& audited : Statements()) claims.push_back(Evaluate(audited, results.tables));
  AddProvedRange(results, claims.back());
  claims.push_back(CdRaisesComplexity(results.tables.at("rademacher_paired")));
  return claims;
}

}  // namespace boltzlab::rademacher
