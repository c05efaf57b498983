#include "experiments/studies/experiment.h"
#include "experiments/studies/fid/fid.h"
#include "experiments/studies/newsgroups/newsgroups.h"
#include "experiments/studies/rademacher/rademacher.h"
#include "experiments/studies/selection/selection.h"
#include "experiments/studies/sweep/sweep.h"
#include "experiments/studies/theory/theory.h"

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
