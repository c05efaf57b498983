// Surveys write "refused" as 9, 99 or -9. Under a threshold such a number would pass for a rating,
// so this finds those that stand apart from the rest of their column.
#ifndef BOLTZLAB_CORE_IO_MISSING_CODES_H_
#define BOLTZLAB_CORE_IO_MISSING_CODES_H_

#include <cmath>
#include <cstddef>
#include <map>
#include <vector>

namespace boltzlab {

// Whether some survey uses this number so.
bool IsUsualCode(double number);

class MissingCodes {
 public:
  void Add(double number);
  // Rising.
  std::vector<double> Suspects() const;
  size_t TimesAdded(double code) const { return codes_.at(code); }
  // The largest number that is no suspect.
  double Highest() const;

 private:
  std::map<double, size_t> codes_;  // The numbers seen that some survey uses so.
  double low_ = HUGE_VAL;           // Of the other numbers.
  double high_ = -HUGE_VAL;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_MISSING_CODES_H_
