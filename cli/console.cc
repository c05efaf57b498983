#include "cli/console.h"

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "core/base/check.h"

namespace boltzlab {

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

void Notice(std::string_view message) {
  std::string line = "boltzlab: ";
  // A control character in a user's text would break the line, or be obeyed by the terminal.
  for (const char letter : message) line += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  line += '\n';
  std::fputs(line.c_str(), stderr);
}

std::string Worded(const Diagnostic& diagnostic) {
  return ToText(diagnostic, [](std::string_view option, std::string_view value) {
    return fmt::format("--{}{}{}", option, value.empty() ? "" : " ", value);
  });
}

void NoticeAll(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    Notice((diagnostic.severity == Severity::kWarning ? "warning: " : "") + Worded(diagnostic));
}

}  // namespace boltzlab
