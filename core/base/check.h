// The two ways in which boltzlab refuses to go on. A caller that breaks a function's contract gets
// std::invalid_argument; a person whose file, flag or setting is unusable gets InputError. Either
// message names the thing and its value.
#ifndef BOLTZLAB_CORE_BASE_CHECK_H_
#define BOLTZLAB_CORE_BASE_CHECK_H_

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "core/base/diagnostic.h"

namespace boltzlab {

class InputError : public DiagnosedError {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : InputError(Diagnostic{.code = "bad-input",
                              .message = fmt::format(message, std::forward<Args>(args)...)}) {}
  explicit InputError(Diagnostic diagnostic) : DiagnosedError(std::move(diagnostic)) {}
};

template <class... Args>
void Require(bool condition, fmt::format_string<Args...> message, Args&&... args) {
  if (!condition) [[unlikely]] {
    throw std::invalid_argument(fmt::format(message, std::forward<Args>(args)...));
  }
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_CHECK_H_
