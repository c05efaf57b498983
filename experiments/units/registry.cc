#include "experiments/units/experiment.h"
#include "experiments/units/fid.h"
#include "experiments/units/newsgroups.h"
#include "experiments/units/rademacher.h"
#include "experiments/units/selection.h"
#include "experiments/units/sweep.h"
#include "experiments/units/theory.h"

namespace boltzlab {

std::vector<Experiment> AllExperiments() {
  return {
      FidExperiment(),         //
      VbmExperiment(),         //
      VrbmExperiment(),        //
      NewsgroupsExperiment(),  //
      RademacherExperiment(),  //
      TheoryExperiment(),      //
      SelectionExperiment(),   //
  };
}

}  // namespace boltzlab
