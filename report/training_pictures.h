// Pictures of a machine whose variables are the pixels of an image, and of how it learned.
#ifndef BOLTZLAB_REPORT_TRAINING_PICTURES_H_
#define BOLTZLAB_REPORT_TRAINING_PICTURES_H_

#include <cstdint>
#include <span>

#include "core/data/bit_matrix.h"
#include "core/io/result_table.h"
#include "core/model/machine.h"
#include "report/document.h"

namespace boltzlab {

inline constexpr size_t kMostImages = 100;

// Of an image whose pixels are the `variables`, line by line. `shape` is its height and width. If
// that is empty, the image is square or else one line. Throws InputError if the shape does not fit.
size_t ImageWidth(std::span<const uint64_t> shape, size_t variables);

// The weights from the variables to each hidden unit of the first layer.
Picture DrawFilters(const BoltzmannMachine& machine, size_t width);
Picture DrawSamples(const BitMatrix& rows, size_t width);
// `curve` is that of workflow/learning_curve.h.
Picture PlotCurve(const ResultTable& curve);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_TRAINING_PICTURES_H_
