// Something to tell a person, as data. It refers to options by their own names, such as "rate", and
// each front end spells those in its way: as a flag, a member or an argument.
#ifndef BOLTZLAB_CORE_BASE_DIAGNOSTIC_H_
#define BOLTZLAB_CORE_BASE_DIAGNOSTIC_H_

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

enum class Severity : uint8_t {
  kNote,     // What was chosen or done.
  kWarning,  // The result may not be what was wanted.
  kError,    // There is no result.
};

// Reads as "use OPTION VALUE PURPOSE".
struct Remedy {
  std::string option;
  std::string value;    // Empty if the person must choose it, or there is none.
  std::string purpose;  // Such as "if it means missing"; may be empty.

  bool operator==(const Remedy&) const = default;
};

struct Diagnostic {
  std::string code;  // For programs to match, such as "constant-column". It never changes.
  Severity severity = Severity::kNote;
  std::string place;   // Such as a file with a line and a column; may be empty.
  std::string option;  // If the message is about one, it goes on from that option's name.
  std::string message;
  std::vector<Remedy> remedies;

  bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

// How a front end writes an option, with a value unless that is empty.
using Spelling = std::string (*)(std::string_view option, std::string_view value);
// "rate" and "rate=0.1".
std::string AsAssignment(std::string_view option, std::string_view value);

// One line: "PLACE: OPTION MESSAGE; use REMEDY, or REMEDY".
std::string ToText(const Diagnostic& diagnostic, Spelling spell = AsAssignment);

Diagnostic Note(std::string code, std::string message, std::vector<Remedy> remedies = {});
Diagnostic Warning(std::string code, std::string message, std::vector<Remedy> remedies = {});

// Its what() spells options AsAssignment; a front end words the diagnostic itself.
class DiagnosedError : public std::runtime_error {
 public:
  explicit DiagnosedError(Diagnostic diagnostic);
  const Diagnostic& diagnostic() const { return *diagnostic_; }

 private:
  std::shared_ptr<const Diagnostic> diagnostic_;  // So that a copy cannot throw.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_DIAGNOSTIC_H_
