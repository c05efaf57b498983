// These formats keep a date as a number. As text, it cannot pass for a rating.
#ifndef BOLTZLAB_SHEETS_DATES_H_
#define BOLTZLAB_SHEETS_DATES_H_

#include <string>

namespace boltzlab {

// "2024-03-01", or "2024-03-01 12:30:00". Just the number if it is no plausible date.
std::string DateText(double days_since_1970);

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_DATES_H_
