// A figure with its standard error.
#ifndef BOLTZLAB_CORE_INFER_QUANTITY_H_
#define BOLTZLAB_CORE_INFER_QUANTITY_H_

namespace boltzlab {

struct Quantity {
  double value = 0;
  double error = 0;  // 0 if it is exact.
};

// In nats a row.
struct Information {
  Quantity entropy;
  Quantity independent_entropy;  // Of independent variables with the same means.
  Quantity multi_information;    // The second less the first.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUANTITY_H_
