// The two ways in which boltzlab refuses to go on. A caller that breaks a function's contract gets
// std::invalid_argument; a person whose file, flag or setting is unusable gets InputError. Either
// message names the thing and its value.
#ifndef BOLTZLAB_CORE_BASE_CHECK_H_
#define BOLTZLAB_CORE_BASE_CHECK_H_

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace boltzlab {

class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

template <class... Args>
void Require(bool condition, fmt::format_string<Args...> message, Args&&... args) {
  if (!condition) [[unlikely]] {
    throw std::invalid_argument(fmt::format(message, std::forward<Args>(args)...));
  }
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_CHECK_H_
