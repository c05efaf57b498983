// A machine with names for its variables, and its file: JSON that is small enough to write by hand,
// with the parameters in 0/1 coding. docs/data.md describes the format. Files of version 1 must
// always load and mean what they did; a change of meaning needs a new version. Version 2 is for
// machines with layers, and version 3 for models with a constant, which an earlier release would
// drop. A file has the lowest version that holds its model.
#ifndef BOLTZLAB_CORE_IO_MODEL_FILE_H_
#define BOLTZLAB_CORE_IO_MODEL_FILE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/data/data_table.h"
#include "core/io/input.h"
#include "core/model/machine.h"

namespace boltzlab {

inline constexpr const char* kModelFormat = "boltzlab-model";
inline constexpr int kPlainModelVersion = 1;
inline constexpr int kDeepModelVersion = 2;
inline constexpr int kConstantModelVersion = 3;

inline constexpr size_t kMaxModelVariables = 100'000;
inline constexpr size_t kMaxHiddenUnits = 10'000;
// Far beyond any meaningful model, and far below where sums of parameters overflow a float.
inline constexpr double kLargestParameter = 1e6;

// What a bootstrap says of an edge.
struct EdgeInterval {
  double low = 0;
  double high = 0;
  double kept = 0;  // The share of resamples whose model had the edge.

  bool operator==(const EdgeInterval&) const = default;
};

using RecordedValue = std::variant<std::monostate, bool, uint64_t, double, std::string>;
using RecordedValues = std::map<std::string, RecordedValue>;

// How a model was made, and how its check came out. It has no bearing on what the model means.
struct FitRecord {
  std::string version;  // Of boltzlab.
  bool converged = false;
  RecordedValues options;
  RecordedValues outcome;

  bool operator==(const FitRecord&) const = default;
};

struct NamedModel {
  std::vector<Variable> variables;  // The visible units.
  BoltzmannMachine machine;
  std::map<Edge, EdgeInterval> intervals;
  std::optional<FitRecord> fit;
  // A state's energy is minus the sum of this and the machine's exponent. So ln Z has it too, and
  // no probability does.
  double constant = 0;

  bool operator==(const NamedModel&) const = default;
};

// Of this format or one of model_formats.h, as the content shows. Keys that it does not know are
// passed over, each with a notice.
NamedModel ReadModel(Input input, Diagnostics& diagnostics);

// Numbers read back exactly.
std::string ToJson(const NamedModel& model);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_MODEL_FILE_H_
