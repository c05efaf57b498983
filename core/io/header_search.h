// Finds the titles and the header among the first rows of a text table.
#ifndef BOLTZLAB_CORE_IO_HEADER_SEARCH_H_
#define BOLTZLAB_CORE_IO_HEADER_SEARCH_H_

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "core/io/read.h"
#include "core/io/sample_profile.h"

namespace boltzlab {

class HeaderSearch {
 public:
  // `rows` are those of `sample` that are neither empty nor remarks. All must outlive the search.
  HeaderSearch(std::span<const Record> sample, std::span<const SampleRow> rows, size_t width,
               const ReadOptions& options);

  const SampleProfile& profile() const { return profile_; }

  // The column under the first name: 1 where R has left the column of row names without one.
  std::optional<size_t> ShiftOf(const SampleRow& row) const;
  bool IsTitle(const SampleRow& row) const;
  bool IsNames(const SampleRow& row) const;
  // Whether no line lies between a row and the one before it.
  bool FollowsAtOnce(size_t row) const;

  // Of the rows of names above the data, the one with the most names. Of equals it is the first,
  // unless that could be a title: above a blank line, or words that only spaces make into cells.
  std::optional<size_t> Find(bool by_spaces) const;
  // 1, and more if questions, units or the like stand under the names.
  size_t RowsInHeader(size_t header) const;

 private:
  bool HasExpectedNames(const SampleRow& row) const;
  bool HasMentionedName(const SampleRow& row) const;
  bool IsNumbering(const SampleRow& row, size_t names) const;

  std::span<const Record> sample_;
  std::span<const SampleRow> rows_;
  size_t width_;
  size_t used_ = 0;  // The width without the empty columns that trailing separators make.
  const ReadOptions& options_;
  SampleProfile profile_;
  std::set<std::string> expected_;
  std::set<std::string> mentioned_;  // The names of columns that the options have or expect.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_HEADER_SEARCH_H_
