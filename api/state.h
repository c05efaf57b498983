// What the two public classes hold, and the translations that both need.
#ifndef BOLTZLAB_API_STATE_H_
#define BOLTZLAB_API_STATE_H_

#include <string>
#include <vector>

#include "boltzlab/boltzlab.h"
#include "core/io/table_options.h"

namespace boltzlab {

struct Data::State : DataTable {};

// An option is spelled as an assignment to the member of its name.
std::vector<std::string> Notices(const Diagnostics& diagnostics);
std::vector<Data::Diagnostic> Published(const Diagnostics& diagnostics);

ReadOptions ReadOptionsOf(const Data::Options& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_API_STATE_H_
