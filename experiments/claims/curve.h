// A specification curve (Simonsohn, Simmons and Nelson, 2020): one measure of a claim under every
// setting, in rising order, beside a chart of the choices that make each setting.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_CURVE_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_CURVE_H_

#include "experiments/claims/judge.h"
#include "report/figure.h"

namespace boltzlab {

// The measure is the one on which admissible settings disagree most. `claim` has trials.
Figure SpecificationCurve(const Judgement& claim);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_CURVE_H_
