// Tables in and out as text, for tests only.
#ifndef BOLTZLAB_CORE_IO_TESTING_H_
#define BOLTZLAB_CORE_IO_TESTING_H_

#include <string>
#include <string_view>

#include "core/base/testing.h"
#include "core/io/read.h"

namespace boltzlab {

inline DataTable ReadText(std::string_view text, const ReadOptions& options = {}) {
  return ReadData(Input::FromBytes("f", text), options);
}

inline std::string ReadError(std::string_view text, const ReadOptions& options = {}) {
  return ErrorOf([&] { ReadText(text, options); });
}

inline Diagnostics WarningsOf(const DataTable& data) {
  Diagnostics warnings = data.diagnostics;
  std::erase_if(warnings, [](const Diagnostic& said) { return said.severity == Severity::kNote; });
  return warnings;
}

// "a,b: 01 1?": the names, and then each row.
inline std::string Sketch(const DataTable& data) {
  std::string text;
  for (const Variable& variable : data.variables) text += variable.name + ",";
  text.back() = ':';
  for (size_t r = 0; r < data.cells.rows(); ++r) {
    text += ' ';
    for (size_t c = 0; c < data.cells.columns(); ++c) {
      text += data.cells.IsMissing(r, c) ? '?' : "01"[data.cells.values.Get(r, c) ? 1 : 0];
    }
  }
  return text;
}

inline std::string Read(std::string_view text, const ReadOptions& options = {}) {
  return Sketch(ReadText(text, options));
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_TESTING_H_
