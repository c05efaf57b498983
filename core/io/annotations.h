// Where each row of a file is a variable, columns at either end may describe the variables, as a
// taxonomy or a gene's name does. They are no observations.
#ifndef BOLTZLAB_CORE_IO_ANNOTATIONS_H_
#define BOLTZLAB_CORE_IO_ANNOTATIONS_H_

#include <cstddef>
#include <span>

#include "core/io/dialect.h"

namespace boltzlab {

// The columns of the file from `first` up to `end`.
struct ObservedColumns {
  size_t first = 0;
  size_t end = 0;
};

// Those that are neither names nor annotations. An annotation that `options` drops is taken off its
// list, and any other gets a warning.
ObservedColumns SetAnnotationsAside(std::span<const Record> sample, const Dialect& dialect,
                                    ReadOptions& options, Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_ANNOTATIONS_H_
