// Models in the forms of other programs: UAI files, qbsolv's QUBO files, the CSV of spins, and
// lists of coefficients. Each has an energy of its own, which NamedModel::constant preserves.
// docs/ising.md describes them.
#ifndef BOLTZLAB_CORE_IO_MODEL_FORMATS_H_
#define BOLTZLAB_CORE_IO_MODEL_FORMATS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/model_file.h"

namespace boltzlab {

// ReadModel calls these. They throw InputError, with the file's `name` and the line.
NamedModel ParseUai(std::string_view text, const std::string& name, Diagnostics& diagnostics);
NamedModel ParseQubo(std::string_view text, const std::string& name, Diagnostics& diagnostics);
NamedModel ParseSpins(std::string_view text, const std::string& name, Diagnostics& diagnostics);

// `format` is "json", "uai", "qubo" or "spins". If it is empty, the extension of `path` decides,
// and an unknown one is JSON. A notice says what the format cannot hold.
std::string ModelText(const NamedModel& model, std::string format, const std::string& path,
                      Diagnostics& diagnostics);

struct Coefficient {
  size_t a = 0;
  size_t b = 0;
  double value = 0;
};

// The energy is offset - sum h_i t_i - sum J_ab t_a t_b over t = -1 or +1, with each pair once. In
// both functions, a variable whose name is empty is called V1, V2, ... by its position.
NamedModel IsingModel(const std::vector<std::string>& names, std::span<const double> fields,
                      std::span<const Coefficient> couplings, double offset);
// The energy is offset + sum Q_ab x_a x_b over x = 0 or 1, and over all the entries.
NamedModel QuboModel(const std::vector<std::string>& names, std::span<const Coefficient> entries,
                     double offset);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_MODEL_FORMATS_H_
