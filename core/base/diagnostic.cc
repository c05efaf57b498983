#include "core/base/diagnostic.h"

#include <utility>

namespace boltzlab {

std::string AsAssignment(std::string_view option, std::string_view value) {
  return std::string(option).append(value.empty() ? "" : "=").append(value);
}

std::string ToText(const Diagnostic& diagnostic, Spelling spell) {
  std::string text;
  if (!diagnostic.place.empty()) text += diagnostic.place + ": ";
  if (!diagnostic.option.empty()) text += spell(diagnostic.option, "") + " ";
  text += diagnostic.message;
  for (const char* lead = "; use "; const auto& [option, value, purpose] : diagnostic.remedies) {
    text += lead + spell(option, value) + (purpose.empty() ? "" : " ") + purpose;
    lead = ", or ";
  }
  return text;
}

Diagnostic Note(std::string code, std::string message, std::vector<Remedy> remedies) {
  return {std::move(code), Severity::kNote, "", "", std::move(message), std::move(remedies)};
}

Diagnostic Warning(std::string code, std::string message, std::vector<Remedy> remedies) {
  return {std::move(code), Severity::kWarning, "", "", std::move(message), std::move(remedies)};
}

DiagnosedError::DiagnosedError(Diagnostic diagnostic) : std::runtime_error(ToText(diagnostic)) {
  diagnostic.severity = Severity::kError;
  diagnostic_ = std::make_shared<Diagnostic>(std::move(diagnostic));
}

}  // namespace boltzlab
