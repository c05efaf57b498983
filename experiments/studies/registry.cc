#include "experiments/studies/study.h"

// One line for each study, in the order of the report: the name of its folder and its namespace.
#define BOLTZLAB_STUDIES(STUDY) \
  STUDY(fid)                    \
  STUDY(vbm)                    \
  STUDY(vrbm)                   \
  STUDY(newsgroups)             \
  STUDY(rademacher)             \
  STUDY(theory)                 \
  STUDY(robustness)             \
  STUDY(selection)              \
  STUDY(calibration)            \
  STUDY(likelihood)             \
  STUDY(layers)

namespace boltzlab {

#define BOLTZLAB_DECLARE(name) \
  namespace name {             \
  Study MakeStudy();           \
  }
BOLTZLAB_STUDIES(BOLTZLAB_DECLARE)

#define BOLTZLAB_MAKE(name) name::MakeStudy(),
std::vector<Study> AllStudies() { return {BOLTZLAB_STUDIES(BOLTZLAB_MAKE)}; }

}  // namespace boltzlab
