// A pair of columns, or of a machine's units.
#ifndef BOLTZLAB_CORE_DATA_EDGE_H_
#define BOLTZLAB_CORE_DATA_EDGE_H_

#include <compare>
#include <cstdint>

namespace boltzlab {

// Between units a < b.
struct Edge {
  uint32_t a = 0;
  uint32_t b = 0;

  auto operator<=>(const Edge&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(a, b);
  }
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_EDGE_H_
