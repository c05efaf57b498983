#include "core/kernels/memory.h"

#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/kernels/machine_limits.h"

namespace boltzlab {

void RequireMemory(double bytes, std::string_view job, std::vector<Remedy> remedies) {
  static const double usable = UsableMemoryBytes();
  if (bytes <= usable) return;
  throw InputError(
      Diagnostic{.code = "out-of-memory",
                 .message = fmt::format("{} would need about {} of memory, and there is {}", job,
                                        FormatBytes(bytes), FormatBytes(usable)),
                 .remedies = std::move(remedies)});
}

}  // namespace boltzlab
