// What people write under a table: totals, means and notes. Under a threshold a mean would pass for
// a rating, and in a tick list a note for a row of zeros.
#ifndef BOLTZLAB_CORE_IO_FOOTER_H_
#define BOLTZLAB_CORE_IO_FOOTER_H_

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace boltzlab {

class FooterWatch {
 public:
  // Each row in turn.
  void Add(std::string_view first_cell, size_t line);

  // The first line of such rows, if the table ends with them.
  std::optional<size_t> summary_line() const;

 private:
  std::optional<size_t> summary_line_;
  size_t rows_below_summary_ = 0;
  std::set<std::string> summary_words_;
  bool word_recurs_ = false;  // Then it is a label.
};

// Whether a row has several words in its first cell, and nothing else.
bool IsProse(std::span<const std::string_view> cells);
// Whether such words start as a note does.
bool OpensNote(std::string_view words);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FOOTER_H_
