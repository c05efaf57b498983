// The values of some variables, in the words of a person.
#ifndef BOLTZLAB_CORE_WORKFLOW_GIVEN_H_
#define BOLTZLAB_CORE_WORKFLOW_GIVEN_H_

#include <span>
#include <string>

#include "core/data/data_table.h"

namespace boltzlab {

struct Given {
  std::string name;
  std::string value;  // 0, 1 or one of the variable's labels.
};

// Splits NAME=VALUE, either of which may hold '='. Throws InputError.
Given ParseGiven(std::span<const Variable> variables, const std::string& text);

// One row, in which all but the given cells are missing. Where a label is the opposite of the bit
// that it spells, as 1 is among 1 and 2, it is refused, unless `labels` says that labels are meant.
// Throws InputError for that, for an unknown name or value, and for a contradiction.
Observations EvidenceOf(std::span<const Variable> variables, std::span<const Given> given,
                        bool labels);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_GIVEN_H_
