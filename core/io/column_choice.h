// The names of a file's columns, and which of them the options ask for.
#ifndef BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
#define BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/read.h"
#include "core/io/tally.h"

namespace boltzlab {

// "V1" for position 0: the name of a column that has none.
std::string DefaultName(size_t position);

struct ChosenColumn {
  size_t position = 0;
  Variable variable;
  bool wanted = false;        // Asked for by name, so never set aside.
  bool padding = false;       // Whether, if it is empty, it is only a stray separator.
  Sides sides;                // Those named for this column alone, but for markers such as NA.
  CellRules rules;            // From all the options, and from a coding that is fixed.
  bool contradicted = false;  // Whether a label was named against such a coding, which prevails.
};

// A value of the option "na", or a marker that "one" or "zero" names.
struct DeclaredValue {
  std::string option;
  std::string text;
  std::optional<size_t> position;  // If it is for one column.
};

struct ColumnChoice {
  std::vector<ChosenColumn> variables;  // In the order of the result.
  std::optional<ChosenColumn> weights;
  std::vector<ChosenColumn> labels;  // The column of clusters, if there is one, is the last.
  Sides sides;                       // For any column, but for markers.
  std::vector<DeclaredValue> declared;
};

// `names` has an empty string for a column without one.
ColumnChoice ChooseColumns(const std::string& source, std::vector<std::string> names,
                           const ReadOptions& options, Diagnostics& diagnostics);

// What the options say of a column that is read before the names of the others are known.
ChosenColumn ChooseAlone(size_t position, const std::string& name, const ReadOptions& options);

// The keys of the values that are declared missing in any column.
std::vector<std::string> MissingKeysOf(const ReadOptions& options);

// As "id" and "PatientID" are; or, with `loosely`, also as "patient" is.
bool NamedLikeAnIdentifier(const ChosenColumn& column, bool loosely = false);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
