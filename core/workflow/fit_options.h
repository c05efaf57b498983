// The options of a fit, declared, and checked against the tables of selectors and learners.
#ifndef BOLTZLAB_CORE_WORKFLOW_FIT_OPTIONS_H_
#define BOLTZLAB_CORE_WORKFLOW_FIT_OPTIONS_H_

#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/base/option.h"
#include "core/learn/fit_options.h"
#include "core/learn/learner.h"

namespace boltzlab {

// They point into `options`.
std::vector<Option> Declare(FitOptions& options);

[[noreturn]] void RefuseOption(const char* option, std::string message,
                               std::vector<Remedy> remedies = {});

// Throws InputError for what is wrong whatever the data.
void Validate(FitOptions options);

// Those of `hidden`, or of all the layers.
size_t HiddenUnitsOf(const FitOptions& options);
// In a deep machine, "full" and "cif-htest" choose the edges between layers. Any other selector
// chooses those among the variables, as it always does, and the layers then have all of theirs.
bool SelectsLayerEdges(const FitOptions& options);

// Throws InputError if they ask for a search: for what repeats a fit to analyse its network.
void RefuseTuning(const FitOptions& options);

// The options for a fit that will be read as a network. The default then takes no hidden units.
FitOptions ForNetwork(FitOptions options);

// A warning for each option that is off its default, and that neither method reads.
Diagnostics UnusedOptions(FitOptions options, const Learner* learner);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_FIT_OPTIONS_H_
