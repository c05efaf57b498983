// Shorthands for the errors and warnings of the readers.
#ifndef BOLTZLAB_CORE_IO_REFUSAL_H_
#define BOLTZLAB_CORE_IO_REFUSAL_H_

#include <string>
#include <utility>
#include <vector>

#include "core/base/check.h"

namespace boltzlab {

// `place` may be empty.
[[noreturn]] inline void RefuseAt(std::string place, std::string code, std::string message,
                                  std::vector<Remedy> remedies = {}) {
  throw InputError(Diagnostic{std::move(code), Severity::kError, std::move(place), "",
                              std::move(message), std::move(remedies)});
}

// In both, the message goes on from the name of the option.
[[noreturn]] inline void RefuseReadOption(std::string option, std::string message) {
  throw InputError(
      Diagnostic{"bad-option", Severity::kError, "", std::move(option), std::move(message)});
}
inline Diagnostic UnusedReadOption(std::string option, std::string message) {
  return {"unused-option", Severity::kWarning, "", std::move(option), std::move(message)};
}

[[noreturn]] inline void RefuseEncoding(std::string place, const std::string& encoding) {
  RefuseAt(std::move(place), "bad-encoding",
           fmt::format("this is not {} text, or it is damaged or cut short", encoding),
           {{"encoding", "NAME",
             "to name the file's encoding, such as windows-1252 for CSV from Excel"}});
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_REFUSAL_H_
