// Which of two labels stands for 1, as far as their own text can say.
#ifndef BOLTZLAB_CORE_IO_POLARITY_H_
#define BOLTZLAB_CORE_IO_POLARITY_H_

#include "core/io/value.h"

namespace boltzlab {

struct Polarity {
  bool second_is_one = true;
  bool sure = false;  // Otherwise it is a guess, as from the alphabet.
};

Polarity PolarityOf(const Value& first, const Value& second);

// Whether `label` says that something is not there: 0, "no", "never", or the negation of `other`.
bool MeansNo(const Value& label, const Value& other = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_POLARITY_H_
