// What keeps a small packed file from taking all of the memory.
#ifndef BOLTZLAB_SHEETS_OFFICE_LIMITS_H_
#define BOLTZLAB_SHEETS_OFFICE_LIMITS_H_

#include <cstddef>

namespace boltzlab {

struct OfficeLimits {
  size_t file_bytes = size_t{1} << 30;   // Also of the text of all cells.
  size_t xml_bytes = size_t{256} << 20;  // Of the parts of a workbook that are read, unpacked.
  size_t cells = 100'000'000;            // That are kept.
  size_t passed_cells = 2'000'000'000;   // Whether or not they are kept.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_OFFICE_LIMITS_H_
