// The figures and sentences that both sweeps have.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FIGURES_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FIGURES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/studies/sweep/arm.h"
#include "report/document.h"

namespace boltzlab::sweep {

// The admissible ones first.
std::vector<Arm> ArmsToShow(const Results& results, const std::string& name);
// The admissible one with the most targets.
Arm LeadingArm(const Results& results, const std::string& name);

double MeanAt(const Arm& arm, const MethodStyle& method, double samples, std::string_view column);

// Each method's mean of `column`, by sample size.
Panel MeansPanel(const Arm& arm, std::string_view column, const Axis& y);
// Targets differ far more than methods do, so each target's own best VBM is taken off.
Panel ExcessPanel(const Arm& arm, bool log);
// Paired differences in KL from the target.
Panel GapPanel(const Arm& arm, std::span<const MethodStyle> methods, const MethodStyle& baseline);

// `name` is that of the files, and `number` the figure's in the paper.
Figure ResultsFigure(std::string name, const std::string& number, const std::vector<Arm>& arms,
                     bool log);
// None if the run has no curves.
std::vector<Block> CurveFigures(const std::string& name, const std::string& number,
                                const std::vector<Arm>& arms);

// What was fitted, and what each learner gave.
std::string LearnersSentence(const std::vector<Arm>& arms);
std::string FindingSentences(const Arm& arm);
std::vector<Block> Headline(const Results& results, const std::string& name);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_FIGURES_H_
