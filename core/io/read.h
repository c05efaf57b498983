// Reads a binary table as people really have it: delimited text in any common dialect, unseparated
// digits, .npy or Matrix Market. It makes one pass and keeps one bit a cell. What it has to guess
// goes into the notices; what it cannot guess is an InputError that names the place. docs/data.md
// gives the rules. Every format, and a frame in memory, takes the same steps:
//
//   bytes    input.h unpacks and decodes them.
//   cells    records.h splits text, and layout.h finds the table in it. Others are in formats.h.
//   tallies  raw_table.h counts the values of each column that column_choice.h asks for.
//   codings  coding.h turns each tally into a coding, and doubts.h questions the result.
//   bits     finish.cc applies the codings, the weights and the clusters.
#ifndef BOLTZLAB_CORE_IO_READ_H_
#define BOLTZLAB_CORE_IO_READ_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/data/data_table.h"
#include "core/io/input.h"

namespace boltzlab {

struct Limits {
  size_t rows = 1'000'000'000;
  size_t variables = 20'000;
  size_t columns = 1'000'000;  // In the file, whether or not they are used.
  size_t cells = 20'000'000'000;
  size_t line_bytes = size_t{64} << 20;
};

// A column that is no variable, such as a group or an ID.
struct LabelColumn {
  std::string name;
  std::vector<std::string> cells;  // One for each row; empty where it is missing.
};

// What a number between 0 and 1 is; see probabilities.h.
enum class Fractions : uint8_t { kLabels, kProbabilitiesIfPlain, kProbabilities };
// For each variable, that of each row, or none if it has only 0 and 1. Empty if no variable has
// any.
using Probabilities = std::vector<std::vector<double>>;

struct LabelledTable {
  DataTable data;
  std::vector<LabelColumn> labels;  // In the order of ReadOptions::label_columns.
  Probabilities probabilities;      // The cells of `data` are then one draw from these.
};

struct ReadOptions;

// Reads a format that the library does not. If the input is of another, it only peeks.
using FormatReader = std::optional<LabelledTable> (*)(Input& input, const ReadOptions& options);

struct ReadOptions {
  // Each is a name, a position from 1, a range such as 2-5 or FIRST:LAST, a pattern such as
  // check_*, or a list of those with commas.
  std::vector<std::string> columns;  // Empty for all.
  std::vector<std::string> drop;
  bool transpose = false;                   // Whether each row of the file is a variable.
  std::optional<bool> header;               // Guessed if unset.
  size_t skip = 0;                          // Lines to pass over first.
  std::vector<std::string> missing_labels;  // Besides the usual ones: LIST, or NAME=LIST.
  bool drop_incomplete = false;
  std::optional<double> threshold;           // For every column of numbers.
  std::map<std::string, double> thresholds;  // For single columns, by name.
  // Labels that stand for 1, and for 0. Each is LABEL, or NAME=LABEL for a single column.
  std::vector<std::string> one;
  std::vector<std::string> zero;
  bool blank_is_zero = false;         // Whether an empty cell is 0 rather than missing.
  bool blank_is_missing = false;      // Whether the person said so, even of a tick list.
  std::optional<size_t> header_rows;  // Guessed if unset.
  std::string sheet;                  // Of a workbook: a name, or a position from 1.
  std::string encoding;               // Of text without a byte-order mark, if that is not UTF-8.
  // Columns that are no variables, each by its name or position. Rows of weight 0 are dropped.
  std::string weights;
  std::string cluster;  // Its labels become Observations::clusters.
  std::vector<std::string> label_columns;
  bool keep_blank_rows = false;  // Whether a row of empty cells is a row, so that results line up.
  // If not empty, the result has exactly these, in this order and with the codings that they have.
  std::vector<Variable> expected;
  std::vector<std::string> may_lack;  // Of those. One that is absent is missing in every row.
  bool partial = false;               // Whether any may be absent, if the others match by name.
  Limits limits;
  FormatReader more_formats = nullptr;
  Fractions fractions = Fractions::kLabels;
};

LabelledTable ReadLabelled(Input input, const ReadOptions& options);
DataTable ReadData(Input input, const ReadOptions& options);

// Whether the options or the expected codings have any threshold.
bool HasThreshold(const ReadOptions& options);

// Whether an empty cell is 0 under this coding, which then has no other label for 0. Any word for
// "no" is 0 as well.
inline bool BlankIsZero(const Coding& coding) { return coding.zero.empty(); }

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_READ_H_
