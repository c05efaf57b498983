// What the weights of a person's table mean. They either count rows, or are survey weights.
#ifndef BOLTZLAB_CORE_DATA_WEIGHT_KINDS_H_
#define BOLTZLAB_CORE_DATA_WEIGHT_KINDS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/base/option.h"
#include "core/data/data_table.h"

namespace boltzlab {

inline constexpr size_t kMostCountedRows = 10'000'000;

struct WeightOptions {
  std::string kind = "auto";
};

// They point into `options`.
std::vector<Option> Declare(WeightOptions& options);

// Call it once on a table that was read. Counts are turned into repeated rows, so any weights that
// remain are those of row_weights.h. Rows of weight 0 go. It adds a notice of the kind that it
// took, and returns the former place of each row. Throws InputError, and then leaves the table as
// it was.
std::vector<size_t> ApplyWeights(DataTable& table, WeightOptions options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_WEIGHT_KINDS_H_
