#include "core/io/json_string.h"

#include <nlohmann/json.hpp>

#include "core/io/input.h"

namespace boltzlab {

std::string JsonString(std::string_view text) { return nlohmann::json(ToUtf8(text)).dump(); }

}  // namespace boltzlab
