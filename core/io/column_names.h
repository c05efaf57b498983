// The names of a file's columns, and how the options refer to them.
#ifndef BOLTZLAB_CORE_IO_COLUMN_NAMES_H_
#define BOLTZLAB_CORE_IO_COLUMN_NAMES_H_

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace boltzlab {

// "V1" for position 0: the name of a column that has none.
std::string DefaultName(size_t position);

// Positions count from 0. Whatever is not found is an InputError that offers the nearest name.
class ColumnNames {
 public:
  // The names must differ. `source` is for messages.
  ColumnNames(std::string source, std::vector<std::string> names);

  const std::string& operator[](size_t position) const { return names_[position]; }
  // Letter case counts only where it tells two columns apart.
  std::optional<size_t> Find(const std::string& name) const;
  size_t Get(const std::string& name) const;
  // The columns of lists as ReadOptions::columns has them.
  std::vector<size_t> Resolve(std::span<const std::string> lists) const;
  size_t ResolveOne(const std::string& item) const;
  // NAME=VALUE, where both may hold '=' themselves; or just a value, if no column is named.
  std::pair<std::optional<size_t>, std::string> SplitAssignment(const std::string& text) const;

 private:
  std::vector<size_t> PositionsOf(const std::string& item) const;
  std::pair<size_t, size_t> RangeOf(const std::string& item) const;

  std::string source_;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<size_t>> by_folded_name_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COLUMN_NAMES_H_
