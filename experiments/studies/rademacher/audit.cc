#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/bounds/estimator.h"
#include "core/bounds/extremes.h"
#include "experiments/studies/rademacher/rademacher.h"

namespace boltzlab::rademacher {
namespace {

BitMatrix OneRow(uint32_t state, size_t k) { return BitMatrix::FromStates({&state, 1}, k); }

class Auditor {
 public:
  Auditor(const TaskContext& context, size_t starts)
      : context_(context), search_{.starts = starts} {}

  double Complexity(FunctionClass function, const RbmFamily& family, const BitMatrix& rows) const {
    return MeanOverAllSigns(rows, [&](const SignedSample& sample) {
      return Supremum(context_.kernels, function, family, sample, search_, context_.rng);
    });
  }

  // f(x).
  double Value(FunctionClass function, const RbmVector& rbm, uint32_t x) const {
    const SignedSample sample(OneRow(x, rbm.k), std::vector{1.0});
    RbmVector unused = rbm;
    return SignedObjective(context_.kernels, function, sample, rbm.m)(rbm, unused);
  }

 private:
  TaskContext context_;
  SearchOptions search_;
};

// Equation 11 at x = 1 and k = 1: it has the visible bias inside the term of every hidden unit.
double EquationEleven(const RbmVector& rbm) {
  double sum = 0;
  for (size_t j = 0; j < rbm.m; ++j) {
    sum += std::log(std::exp(rbm.b()[0]) + std::exp(rbm.b()[0] + rbm.w(j)[0] + rbm.c()[j]));
  }
  return sum;
}

// A finite part of the class T of Lemma 4. At k = m = 1 it is t(x) = w sigmoid(w sigmoid(w x)), and
// these are `size` evenly spaced weights with |w| <= 1.
double ComplexityOfT(size_t size, const BitMatrix& rows) {
  const size_t n = rows.rows();
  double total = 0;
  for (size_t signs = 0; signs < size_t{1} << n; ++signs) {
    double best = -HUGE_VAL;
    for (size_t member = 0; member < size; ++member) {
      const double w = 2 * static_cast<double>(member) / static_cast<double>(size - 1) - 1;
      double sum = 0;
      for (size_t i = 0; i < n; ++i) {
        sum += ((signs >> i & 1) != 0 ? w : -w) * Sigmoid(w * Sigmoid(rows.Get(i, 0) ? w : 0));
      }
      best = std::max(best, sum / static_cast<double>(n));
    }
    total += best;
  }
  return total / std::exp2(n);
}

}  // namespace

TableSchema AuditSchema() {
  return {.name = "rademacher_audit",
          .columns = {"subject", "case", "value", "claimed"},
          .keys = {"subject", "case"},
          .constants = {"value", "claimed"}};
}

Table AuditPaper(TaskContext context, const size_t& starts) {
  // The cases are fixed, so their search does not follow the run's seed.
  context.rng = Rng(0);
  const Auditor audit(context, starts);
  Table table(AuditSchema().columns);
  const auto bound = [&](const char* subject, const char* name, FunctionClass function,
                         const RbmFamily& family, uint32_t x, double vc = 0) {
    table.Add({subject, name, audit.Complexity(function, family, OneRow(x, family.k)),
               PrintedBound(function, family, 1, vc)});
  };

  RbmVector biased(1, 2);
  biased.b()[0] = 1;
  table.Add({"equation 11", "free energy at k = 1, m = 2, x = b = 1",
             audit.Value(kFreeEnergy, biased, 1), EquationEleven(biased)});

  bound("lemma 1", "R at d = n = x = B = 1", kLinear, {.B = 1}, 1);

  const BitMatrix three = BitMatrix::FromStates(std::vector<uint32_t>{1, 2, 3}, 2);
  const BitMatrix six = BitMatrix::FromStates(std::vector<uint32_t>{1, 2, 3, 6, 7, 0}, 3);
  for (const auto& [name, rows] : {std::pair("R(H) on three rows, B = 1, W = 4, C = 1", &three),
                                   {"R(H) on six rows, B = 1, W = 4, C = 1", &six}}) {
    const size_t k = rows->columns();
    table.Add({"lemma 2", name, audit.Complexity(kFreeEnergy, {k, 1, 1, 4, 1}, *rows),
               audit.Complexity(kLinear, {.k = k, .B = 1}, *rows) +
                   audit.Complexity(kLinear, {.k = k, .B = 4, .C = 1}, *rows)});
  }

  bound("remark 2", "R at d = 2, n = W = 1, x = 0, C = 5", kLinear, {.k = 2, .B = 1, .C = 5}, 0);

  table.Add({"ln Z", "R with ln Z at k = m = n = B = 1, x = W = C = 0",
             audit.Complexity(kLogLikelihood, {.B = 1}, OneRow(0, 1)),
             audit.Complexity(kFreeEnergy, {.B = 1}, OneRow(0, 1))});

  bound("theorem 1, free energy", "R at k = 2, m = n = B = W = 1, x = 0, C = 5", kFreeEnergy,
        {2, 1, 1, 1, 5}, 0);
  bound("theorem 1, log-likelihood", "R at k = m = n = B = 1, x = W = C = 0", kLogLikelihood,
        {.B = 1}, 0);

  const RbmVector zero(1, 1);
  const double free_energy = audit.Value(kFreeEnergy, zero, 1);
  table.Add({"lemma 3", "ln Z at k = m = 1 with no weights",
             free_energy - audit.Value(kLogLikelihood, zero, 1),
             free_energy - audit.Value(kMeanFieldCd, zero, 1)});

  const BitMatrix column = BitMatrix::FromStates(std::vector<uint32_t>{0, 1, 1, 0}, 1);
  for (const size_t size : {2, 3, 100}) {
    table.Add({"lemma 4, finite", fmt::format("R of {} members at k = m = W = 1, n = 4", size),
               ComplexityOfT(size, column), std::sqrt(2 * std::log(size) / 4)});
  }

  bound("corollary 1", "R at k = n = 1, x = 0, m = 3, W = 4, VC = 1", kMeanFieldCd,
        {.m = 3, .W = 4}, 0, 1);
  bound("corollary 1", "R at k = n = 1, x = 0, m = 4, W = 1, VC = 1", kMeanFieldCd,
        {.m = 4, .W = 1}, 0, 1);
  bound("corollary 1", "R at k = n = 1, x = 0, m = 6, W = 1, VC = 2", kMeanFieldCd,
        {.m = 6, .W = 1}, 0, 2);

  // The statements once more, with their corrections. These have the fewest rows and variables,
  // where the bounds are tightest.
  table.Add({"equation 11, corrected", "the same, with x'b counted once",
             audit.Value(kFreeEnergy, biased, 1),
             EquationEleven(biased) - static_cast<double>(biased.m - 1) * biased.b()[0]});
  bound("lemma 1, corrected", "R at d = 2, n = B = 1, x = (1, 1)", kLinear, {.k = 2, .B = 1}, 3);
  table.Add({"lemma 1, corrected", "R at d = 2, B = 1, on three rows",
             audit.Complexity(kLinear, {.k = 2, .B = 1}, three),
             PrintedBound(kLinear, {.k = 2, .B = 1}, three.rows(), 0)});
  bound("theorem 1, log-likelihood, corrected", "R at k = 2, m = n = B = 1, x = W = C = 0",
        kLogLikelihood, {.k = 2, .B = 1}, 0);
  bound("theorem 1, log-likelihood, corrected", "R at k = 2, m = n = B = W = 1, x = 0, C = 5",
        kLogLikelihood, {2, 1, 1, 1, 5}, 0);
  return table;
}

TableSchema ExtremesSchema() {
  return {.name = "rademacher_extremes",
          .columns = {"k", "m", "n", "W", "cd_lower", "se", "pairs", "cd_upper", "ll_lower",
                      "ll_upper", "vc", "paper_bound"},
          .keys = {"k", "m", "n", "W"},
          .constants = {"cd_lower", "se", "pairs", "cd_upper", "ll_lower", "ll_upper", "vc",
                        "paper_bound"}};
}

Table BoundExtremes(TaskContext context, const size_t& pairs) {
  // Like the audit, these are fixed cases.
  context.rng = Rng(0);
  Table table(ExtremesSchema().columns);
  const auto add = [&](const RbmFamily& family, size_t n, const Moments& cd_lower, double cd_upper,
                       double ll_lower) {
    // No VC dimension exceeds the number of possible rows, so this is Corollary 1 at its weakest.
    const double vc = std::exp2(family.k);
    table.Add({family.k, family.m, n, family.W, cd_lower.mean, cd_lower.se(), cd_lower.count,
               cd_upper, ll_lower,
               ProvedBound(kLogLikelihood, family, DataFreeQuantities(family.k, n)), vc,
               PrintedBound(kMeanFieldCd, family, n, vc)});
  };

  std::vector<double> draws;
  for (size_t pair = 0; pair < pairs; ++pair) {
    std::vector<double> signs(kWideRows);
    for (double& sign : signs) sign = context.rng.Uniform() < 0.5 ? 1 : -1;
    const double first = WideMachineObjective(signs);
    for (double& sign : signs) sign = -sign;
    draws.push_back((first + WideMachineObjective(signs)) / 2);
  }
  // |CD(x)| is at most m W, and no complexity is negative.
  add(kWideFamily, kWideRows, MomentsOf(draws), kWideFamily.m * kWideFamily.W, 0);

  constexpr RbmFamily kSmallest{.W = 1};
  const Interval cd = SmallestMachineComplexity(kSmallest.W);
  add(kSmallest, 1, {cd.low, 0, 1}, cd.high,
      Auditor(context, 1).Complexity(kLogLikelihood, kSmallest, OneRow(1, 1)));
  return table;
}

}  // namespace boltzlab::rademacher
