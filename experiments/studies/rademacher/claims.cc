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
            .statement = "Lemma 1 bounds the complexity of linear predictors",
            .rule = kBoundRule,
            .mend = "in two or more dimensions",
            .proof = "docs/rademacher.md#lemma-1"},
           "lemma 1",
           "linear"},
          {{.id = "B3",
            .place = "Lemma 2",
            .statement = "Lemma 2 bounds the complexity of one hidden unit's term",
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
            .statement = "Theorem 1 bounds the complexity of the free energy, as its proof says",
            .rule = kBoundRule,
            .remarks = {{kDoesNotHold, "It grows without limit in the hidden biases."}}},
           "theorem 1, free energy",
           "fe"},
          {{.id = "B7",
            .role = Role::kCentral,
            .place = "Theorem 1",
            .statement = "Theorem 1 bounds the complexity of the log-likelihood",
            .rule = kBoundRule,
            .mend = "with at least two variables, by a new proof",
            .proof = "docs/rademacher.md#theorem-1-for-the-log-likelihood"},
           "theorem 1, log-likelihood",
           "ll"},
          {{.id = "B8",
            .place = "Lemma 3",
            .statement = "Mean-field CD-1 gives the log partition function as equation 48",
            .rule = kEqualityRule,
            .remarks = {{kDoesNotHold,
                         "The paper reaches it by an approximation. It stands as the definition of "
                         "a surrogate, once a sign in equation 45 is mended."}}},
           "lemma 3"},
          {{.id = "B9",
            .place = "Lemma 4",
            .statement = "Lemma 4 bounds the complexity of a class T by its number of members",
            .rule = "No finite part of T exceeds the bound.",
            .remarks = {{kHolds,
                         "But the whole of T is a continuum, and for it the bound is infinite."}},
            .proof = "docs/rademacher.md#lemma-4"},
           "lemma 4, finite"},
          {{.id = "B10",
            .role = Role::kCentral,
            .place = "Corollary 1",
            .statement = "Corollary 1 bounds the complexity of the CD-1 objective",
            .rule = "No exact case, measured point or constructed machine exceeds the bound.",
            .mend = "with at least two visible units"},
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

// For a bound from one side, which can settle a question in one direction only.
Rule OnlyRefutes(const Rule& rule) {
  return {[=](const Interval& x) { return std::min(rule(x), Outcome::kUnclear); }, rule.needs};
}

Rule OnlyProves(const Rule& rule) {
  return {[=](const Interval& x) { return std::max(rule(x), Outcome::kUnclear); }, rule.needs};
}

std::string MachineIn(const Table& extremes, size_t r) {
  return fmt::format("a machine of {} x {} units with W = {}", extremes.Text(r, "k"),
                     extremes.Text(r, "m"), extremes.Text(r, "W"));
}

// The lower bound on R(CD), less `limit`.
Measured CdLowerLess(const Table& extremes, size_t r, double limit) {
  const double excess = extremes.Number(r, "cd_lower") - limit;
  if (extremes.Number(r, "pairs") < 2) return excess;
  return FromError(excess, extremes.Number(r, "se"), extremes.Number(r, "pairs"));
}

// Our own bound proves Corollary 1 wherever it is the smaller of the two.
std::string WhereCorollaryIsProved(const Results& results) {
  const size_t k = results.settings.Count("rademacher.k");
  const size_t m = results.settings.Count("rademacher.m");
  const Table rows =
      results.tables.at("rademacher")
          .Where({{"class", "cd"}, {"data", kAnyData}, {"k", k}, {"m", m}, {"W", 1}});
  for (size_t r = 0; r < rows.size(); ++r) {
    if (rows.Number(r, "proved_bound") > rows.Number(r, "paper_bound")) return "";
  }
  return fmt::format(" For {} x {} units with W = 1 it is true, as our own bound is below it.", k,
                     m);
}

// The audit's cases have one visible unit. The constructed machines say whether that is all.
void AddConstructedMachines(const Results& results, Claim& corollary) {
  std::vector<Evidence>& evidence = corollary.trials.at(0).evidence;
  for (Evidence& piece : evidence) {
    if (std::holds_alternative<double>(piece.value)) piece.part = "a single visible unit";
  }
  // A measured point below the bound is no evidence for the correction, which has no proof.
  for (Evidence& piece : corollary.mended) piece.rule = OnlyRefutes(piece.rule);
  const Table& extremes = results.tables.at("rademacher_extremes");
  for (size_t r = 0; r < extremes.size(); ++r) {
    if (extremes.Number(r, "k") < 2) continue;
    const double printed = extremes.Number(r, "paper_bound");
    Evidence excess{fmt::format("lower bound on R - the paper's {:.0f} at VC = {}, for {}", printed,
                                extremes.Text(r, "vc"), MachineIn(extremes, r)),
                    CdLowerLess(extremes, r, printed), AtMost(0)};
    if (excess.rule(IntervalOf(excess.value, 0.05)) == Outcome::kFails) {
      excess.part = MachineIn(extremes, r);
      corollary.remarks[Grade::kDoesNotHold] =
          fmt::format("For {}, R is at least {:.0f}, and the bound at most {:.0f}.{}", excess.part,
                      extremes.Number(r, "cd_lower"), printed, WhereCorollaryIsProved(results));
    }
    evidence.push_back(excess);
    excess.rule = OnlyRefutes(excess.rule);
    corollary.mended.push_back(excess);
  }
}

Claim CdRaisesComplexity(const Table& extremes) {
  Claim claim{
      .id = "B11",
      .paper = kZhang,
      .role = Role::kCentral,
      .place = "abstract",
      .statement = "CD-1 raises the Rademacher complexity",
      .paper_value = "CD - LL > 0",
      .rule =
          "It holds for a machine if a lower bound on the complexity of the CD-1 objective is "
          "above an upper bound on that of the log-likelihood, and fails if it is the other "
          "way round. Two upper bounds, which the paper compares, order nothing, and nor do "
          "two measured values.",
      .trials = {Trial()},
      .proof = "docs/rademacher.md#does-cd-1-raise-the-complexity"};
  for (size_t r = 0; r < extremes.size(); ++r) {
    const std::string machine = MachineIn(extremes, r);
    const char* part =
        extremes.Number(r, "m") > 1 ? "a very wide, contrived machine" : "the smallest one";
    const double at_most = extremes.Number(r, "cd_upper") - extremes.Number(r, "ll_lower");
    claim.trials[0].evidence.push_back(
        at_most <= 0 ? Evidence{"upper bound on CD - lower bound on LL, for " + machine, at_most,
                                Above(0), part}
                     : Evidence{"lower bound on CD - upper bound on LL, for " + machine,
                                CdLowerLess(extremes, r, extremes.Number(r, "ll_upper")),
                                OnlyProves(Above(0)), part});
  }
  return claim;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  std::vector<Claim> claims;
  for (const Audited& audited : Statements()) claims.push_back(Evaluate(audited, results.tables));
  AddConstructedMachines(results, claims.back());
  claims.push_back(CdRaisesComplexity(results.tables.at("rademacher_extremes")));
  return claims;
}

}  // namespace boltzlab::rademacher
