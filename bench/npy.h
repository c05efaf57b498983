// Arrays in NumPy's .npy format, which is how the peers get our inputs and answers.
#ifndef BOLTZLAB_BENCH_NPY_H_
#define BOLTZLAB_BENCH_NPY_H_

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/bit_matrix.h"

namespace boltzlab {

class NpyFolder {
 public:
  explicit NpyFolder(std::filesystem::path path);

  // A flat array of float64.
  template <class Numbers>
  void Save(const std::string& name, const Numbers& numbers) const {
    const std::vector<double> values(std::begin(numbers), std::end(numbers));
    Write(name, "<f8", std::to_string(values.size()) + ",", std::as_bytes(std::span(values)));
  }
  // Rows x columns of uint8.
  void Save(const std::string& name, const BitMatrix& matrix) const;

 private:
  void Write(const std::string& name, std::string_view type, std::string_view shape,
             std::span<const std::byte> bytes) const;

  std::filesystem::path path_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_BENCH_NPY_H_
