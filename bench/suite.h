// How a benchmark is declared. A piece of work is registered once, and is then timed on one thread
// as NAME/reference, NAME/AVX2 and NAME/<the widest target>.
#ifndef BOLTZLAB_BENCH_SUITE_H_
#define BOLTZLAB_BENCH_SUITE_H_

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "bench/npy.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

struct Work {
  // What one call does, by unit: updates, pairs or rows, and the operations that the textbook
  // algorithm would need. Each is reported as a rate.
  std::vector<std::pair<std::string, double>> amounts;
  std::function<void(const Kernels&)> run;
  // Writes the inputs and the last call's answer, for a peer to repeat and to check. Optional.
  std::function<void(const NpyFolder&)> save;
};

class Suite {
 public:
  // Work that a peer repeats is saved under `save_to`, unless that is empty.
  explicit Suite(std::filesystem::path save_to) : save_to_(std::move(save_to)) {}

  // `prepare` is not timed, and is called only if the benchmark is selected.
  void Add(const std::string& name, const std::function<Work()>& prepare) const;
  // With the given kernels only. A `label` takes the place of their name.
  void AddOne(const std::string& name, const Kernels& kernels, const std::string& label,
              const std::function<Work()>& prepare) const;

 private:
  std::filesystem::path save_to_;
};

void AddKernelBenchmarks(const Suite& suite);
void AddLearnerBenchmarks(const Suite& suite);

}  // namespace boltzlab

#endif  // BOLTZLAB_BENCH_SUITE_H_
