// Markov networks in the format of the UAI inference competitions, if their variables are binary
// and their factors are positive and have at most two variables.
#ifndef BOLTZLAB_CORE_IO_UAI_H_
#define BOLTZLAB_CORE_IO_UAI_H_

#include <string_view>

#include "core/model/machine.h"

namespace boltzlab {

struct UaiModel {
  BoltzmannMachine machine;
  // ln of the product of the factors where every variable is 0. The network's ln Z is the
  // machine's plus this.
  double log_constant = 0;
};

// Throws InputError, with the file's `name` and the line, for any other text.
UaiModel ParseUai(std::string_view text, std::string_view name);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_UAI_H_
