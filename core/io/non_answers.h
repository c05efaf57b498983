// Value labels such as "Don't know" and "Refused". Under a threshold their numbers would pass for
// steps of the scale, so a table that uses any is refused until the person says what they are.
#ifndef BOLTZLAB_CORE_IO_NON_ANSWERS_H_
#define BOLTZLAB_CORE_IO_NON_ANSWERS_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

// Whether the label, or a part of one such as "Don't know / refused", says that no answer was
// given.
bool MeansNoAnswer(std::string_view label);

// Gathers those of all columns, for one message.
class NonAnswers {
 public:
  // `labels` are those that the column uses.
  void Add(const std::string& column, const std::map<double, std::string>& labels);
  // Throws InputError if there are any. `is_answer` says whether any column answers with a number.
  void Refuse(const std::string& source, const std::function<bool(double)>& is_answer) const;

 private:
  std::vector<std::string> columns_;
  std::set<double> numbers_;
  std::set<std::string> labels_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_NON_ANSWERS_H_
