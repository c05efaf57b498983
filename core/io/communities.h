// A file that puts each variable into a community.
#ifndef BOLTZLAB_CORE_IO_COMMUNITIES_H_
#define BOLTZLAB_CORE_IO_COMMUNITIES_H_

#include <span>

#include "core/data/data_table.h"
#include "core/io/input.h"
#include "core/model/centralities.h"

namespace boltzlab {

// A line for each variable, with its name and its community in either order, under any of a table's
// separators and encodings. A header is needed only to point out the column "community" among more
// than two. Other names are passed over with a warning; a variable that has no community, or two,
// is an InputError.
Communities ReadCommunities(Input input, std::span<const Variable> variables,
                            Diagnostics& diagnostics, const std::string& encoding = "");

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COMMUNITIES_H_
