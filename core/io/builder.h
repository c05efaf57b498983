// Turns the cells of a file into a table, one record at a time.
#ifndef BOLTZLAB_CORE_IO_BUILDER_H_
#define BOLTZLAB_CORE_IO_BUILDER_H_

#include <cstddef>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/data_table.h"
#include "core/io/draft.h"
#include "core/io/read.h"

namespace boltzlab {

struct TableShape {
  std::string source;
  size_t width = 0;  // Cells in a record.
  // Whether a record is a variable rather than an observation.
  bool by_variable = false;
  // One for each variable, in the order of the file; or none.
  std::vector<std::string> names;
  PlaceName place_name;
};

// A record of numbers as the text that TableBuilder takes.
class NumberCells {
 public:
  explicit NumberCells(size_t width) : cells_(width) {}

  // Makes every cell 0.
  void Clear();
  void Set(size_t column, double number);
  std::span<const std::string_view> view() const { return cells_; }

 private:
  std::vector<std::string_view> cells_;
  std::deque<std::string> texts_;
};

class TableBuilder {
 public:
  // `options` must outlive the builder.
  TableBuilder(TableShape shape, const ReadOptions& options);
  TableBuilder(const TableBuilder&) = delete;
  TableBuilder& operator=(const TableBuilder&) = delete;

  // `first` is the place of cells[0]. A record that is a variable may have a `name`.
  void Add(std::span<const std::string_view> cells, Place first, std::string_view name = {});

  LabelledTable Finish(Provenance provenance) &&;

 private:
  struct RecordText {
    Place first;
    std::vector<std::string> cells;
  };

  void AddObservation(std::span<const std::string_view> cells, Place first);
  void AddVariable(std::span<const std::string_view> cells, Place first, std::string_view name);
  const RecordText& TextOf(const ChosenColumn& column) const;
  void ChooseAndTranspose();

  TableShape shape_;
  const ReadOptions& options_;
  TableDraft draft_;
  std::vector<Column> columns_;
  Observations cells_;  // A row for each record.
  Observations record_;
  size_t next_sampled_ = 0;
  // Of the records that are variables, those that may prove to be weights or labels.
  std::map<size_t, RecordText> texts_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_BUILDER_H_
