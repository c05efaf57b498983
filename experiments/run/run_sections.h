// The parts of a report that are about the run and not about any study.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_RUN_SECTIONS_H_
#define BOLTZLAB_EXPERIMENTS_RUN_RUN_SECTIONS_H_

#include <span>
#include <string>

#include "experiments/harness/run_record.h"
#include "experiments/harness/settings.h"
#include "report/document.h"

namespace boltzlab {

// Every setting of `studies`, with those that the papers leave open marked as our choice.
Section SettingsSection(const Settings& settings, std::span<const std::string> studies);

Section ProvenanceSection(const RunRecord& record);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_RUN_SECTIONS_H_
