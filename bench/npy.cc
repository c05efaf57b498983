#include "bench/npy.h"

#include <fmt/format.h>

#include "core/base/file.h"

namespace boltzlab {

NpyFolder::NpyFolder(std::filesystem::path path) : path_(std::move(path)) { MakeFolder(path_); }

void NpyFolder::Save(const std::string& name, const BitMatrix& matrix) const {
  std::vector<std::byte> cells(matrix.rows() * matrix.columns());
  for (size_t r = 0; r < matrix.rows(); ++r) {
    ForEachOne(matrix.view().row(r),
               [&](size_t c) { cells[r * matrix.columns() + c] = std::byte{1}; });
  }
  Write(name, "|u1", fmt::format("{}, {}", matrix.rows(), matrix.columns()), cells);
}

void NpyFolder::Write(const std::string& name, std::string_view type, std::string_view shape,
                      std::span<const std::byte> bytes) const {
  // The magic string, version 1.0, and the length of a description that ends at byte 128.
  std::string file("\x93NUMPY\x01\x00\x76\x00", 10);
  file += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, shape);
  file.resize(127, ' ');
  file += '\n';
  file.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  WriteFile(path_ / (name + ".npy"), file);
}

}  // namespace boltzlab
