// Which of a file's columns the options ask for, and what they say of the values in each.
#ifndef BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
#define BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/io/read.h"
#include "core/io/tally.h"

namespace boltzlab {

// A column on its way through the reader.
struct Column {
  enum class Role : uint8_t { kVariable, kWeights, kLabels };

  // These two come first, so that the loop over cells finds them in one line of the cache.
  size_t position = 0;
  Tally tally;
  std::vector<double> sample;  // Under a threshold, the numbers of some rows, or NaN.
  // If the cells may be probabilities, each row's number. It may be NaN before the first fraction.
  std::vector<double> probabilities;

  // From the header and the options.
  Role role = Role::kVariable;
  std::string name;
  bool wanted = false;           // Asked for by name, so never set aside.
  bool padding = false;          // Whether, if it is empty, it is only a stray separator.
  bool has_own_sides = false;    // Whether a label is named as 0 or 1 for this column alone.
  bool contradicted = false;     // Whether one was named against `fixed`, which prevails.
  bool screens_aliases = false;  // Whether a value label may stand for no answer.
  std::optional<Coding> fixed;   // That of a model, or a threshold for this column alone.

  // From the coding.
  std::optional<Coding> coding;          // None if the column is set aside.
  std::vector<uint8_t> levels = {0, 1};  // Of each category of the tally.
  bool blank_is_zero = false;
  Diagnostics remarks;  // Why it is set aside, or what is odd about it.
};

// A value that the option "na", "zero" or "one" names.
struct DeclaredValue {
  std::string option;
  std::string text;
  std::optional<size_t> position;  // If it is for one column.

  // Markers and values that mean missing add to those of the whole table; labels replace them.
  bool is_label() const { return option != "na" && !IsMarker(text); }
};

struct ColumnChoice {
  std::vector<Column> variables;  // In the order of the result.
  std::optional<Column> weights;
  std::vector<Column> labels;  // The column of clusters, if there is one, is the last.
  std::vector<DeclaredValue> named;
  Diagnostics diagnostics;

  std::vector<Column*> All();
};

// `given` has an empty string for a column without one.
ColumnChoice ChooseColumns(const std::string& source, std::vector<std::string> given,
                           const ReadOptions& options);

// For a column that is read before the names of the others are known.
Column ChooseAlone(const std::string& source, size_t position, const std::string& name,
                   const ReadOptions& options);

// The keys of the values that are declared missing in any column.
std::set<std::string> MissingKeysOf(const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
