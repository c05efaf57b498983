// What people mean by the labels and the names in a table, as far as their own text can say.
#ifndef BOLTZLAB_CORE_IO_VOCABULARY_H_
#define BOLTZLAB_CORE_IO_VOCABULARY_H_

#include <string>
#include <string_view>

#include "core/io/value.h"

namespace boltzlab {

struct Polarity {
  bool second_is_one = true;
  bool sure = false;  // Otherwise it is a guess, as from the alphabet.
};

Polarity PolarityOf(const Value& first, const Value& second);

// Whether `label` says that something is not there: 0, "no", "never", or the negation of `other`.
bool MeansNo(const Value& label, const Value& other = {});

// Whether the label, or a part of one such as "Don't know / refused", says that there is no answer.
bool MeansNoAnswer(std::string_view label);
// Whether surveys write this number for no answer, as they do 9, 99 and -9.
bool IsUsualCode(double number);

// As "id" and "PatientID" do, and "name" does in the first column.
bool NamesRowIds(const std::string& name, bool first_column);
// The same, or as "patient" and "household" do.
bool NamesIds(const std::string& name, bool first_column);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_VOCABULARY_H_
