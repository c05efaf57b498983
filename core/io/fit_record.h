// A FitRecord as the JSON of a model file. For model_file.cc only.
#ifndef BOLTZLAB_CORE_IO_FIT_RECORD_H_
#define BOLTZLAB_CORE_IO_FIT_RECORD_H_

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>

#include "core/io/model_file.h"

namespace boltzlab {

// Nothing if `json` has another shape: earlier files were free to use its key for anything.
std::optional<FitRecord> FitRecordFrom(const nlohmann::json& json);
// Indented as a member of the file.
std::string ToJson(const FitRecord& record);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FIT_RECORD_H_
