// How central each variable of a network is, as plain numbers. analyze/centrality.h computes them,
// and a report draws them.
#ifndef BOLTZLAB_CORE_MODEL_CENTRALITIES_H_
#define BOLTZLAB_CORE_MODEL_CENTRALITIES_H_

#include <string>
#include <vector>

namespace boltzlab {

// The name of each variable's community; empty if the variables are not divided.
using Communities = std::vector<std::string>;

struct Centrality {
  std::string index;           // Such as "strength" or "expected_influence".
  std::vector<double> values;  // Of each variable; NaN if it has none.
};
using Centralities = std::vector<Centrality>;

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_CENTRALITIES_H_
