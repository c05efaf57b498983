// The page of a report that says where the time and the memory went.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_TIMING_SECTION_H_
#define BOLTZLAB_EXPERIMENTS_RUN_TIMING_SECTION_H_

#include <span>

#include "experiments/harness/run_record.h"
#include "experiments/harness/table.h"
#include "report/document.h"

namespace boltzlab {

Document TimingPage(const RunRecord& record, const Table& timing);

// Each kernel's time as a share of `cpu_s`, its work, its rate, and its share of the peak rate.
Grid KernelGrid(std::span<const KernelUse> kernels, double cpu_s);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_TIMING_SECTION_H_
