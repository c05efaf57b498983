// Zhang's bounds on the Rademacher complexity of an RBM: as printed, as corrected, and against the
// measured complexity. The paper has no experiments, so every setting is ours.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_RADEMACHER_RADEMACHER_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_RADEMACHER_RADEMACHER_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/bounds/formulas.h"
#include "experiments/harness/graph.h"
#include "experiments/studies/study.h"

namespace boltzlab {
struct Dataset;
}  // namespace boltzlab

namespace boltzlab::rademacher {

using enum FunctionClass;

Study MakeStudy();

// The `data` of rows that hold formulas alone, with bounds that are true of every sample.
inline constexpr std::string_view kAnyData = "any";
inline constexpr std::string_view kFairData = "bernoulli-0.5";

// Small cases with every vector of signs enumerated. In each row the paper implies that `value`
// equals, or is at most, `claimed`.
TableSchema AuditSchema();
Table AuditPaper(TaskContext context, const size_t& starts);

// Both sides of R(CD) and of R(LL) for the families of core/bounds/extremes.h. The lower bound on
// the wide one is a mean over that many pairs of signs.
TableSchema ExtremesSchema();
Table BoundExtremes(TaskContext context, const size_t& pairs);

// RBMs fitted to the corpus: the gap between their training and test likelihood, and the bounds.
TableSchema FittedSchema();
void PlanFits(const Settings& settings, const Dataset& corpus, Plan& plan);
// In plain words. Empty if the run has no such fits.
std::string FittedSentence(const Results& results);

Panel CdAgainstLikelihood(const Results& results);

std::vector<Claim> Claims(const Results& results);
std::vector<Block> Headline(const Results& results);
Section ReportSection(const Results& results);
Figure Emblem(const Results& results);

}  // namespace boltzlab::rademacher

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_RADEMACHER_RADEMACHER_H_
