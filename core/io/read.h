// Reads a binary table as people really have it: delimited text in any common dialect, unseparated
// digits, .npy or Matrix Market, plain or gzipped. It makes one pass and keeps one bit a cell. What
// it has to guess goes into the notices; what it cannot guess is an InputError that names the
// place. docs/data.md gives the rules.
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

struct ReadOptions {
  // Each is a name, a position from 1, a range such as 2-5, or a list of those with commas.
  std::vector<std::string> columns;  // Empty for all.
  std::vector<std::string> drop;
  bool transpose = false;                   // Whether each row of the file is a variable.
  std::optional<bool> header;               // Guessed if unset.
  size_t skip = 0;                          // Lines to pass over first.
  std::vector<std::string> missing_labels;  // Besides the usual ones.
  bool drop_incomplete = false;
  std::optional<double> threshold;           // For every column of numbers.
  std::map<std::string, double> thresholds;  // For single columns, by name.
  // If not empty, the result has exactly these, in this order and with the codings that they have.
  std::vector<Variable> expected;
  Limits limits;
};

DataTable ReadData(Input input, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_READ_H_
