// Any bytes must give an InputError or a sound DataTable, whose model file loads again.
#include <cstdint>
#include <string_view>

#include "core/base/check.h"
#include "core/io/model_file.h"
#include "core/io/read.h"

namespace boltzlab {
namespace {

ReadOptions OptionsFrom(uint8_t bits) {
  // Low limits keep a short file that announces a huge table quick.
  ReadOptions options{.limits = {.rows = 2000, .variables = 150, .columns = 300, .cells = 20000}};
  options.transpose = (bits & 1) != 0;
  options.drop_incomplete = (bits & 2) != 0;
  if ((bits & 4) != 0) options.threshold = 2;
  if ((bits & 8) != 0) options.header = (bits & 16) != 0;
  if (bits >> 5 == 1) options.columns = {"b,1-2"};
  if (bits >> 5 == 2) options.drop = {"1"};
  if (bits >> 5 == 3)
    options.expected = {{"b", Coding{"no", "yes"}}, {"a", Coding{.threshold = 1}}};
  if (bits >> 5 == 4) options.thresholds = {{"a", 1}};
  if (bits >> 5 == 5) options.missing_labels = {"9"};
  if (bits >> 5 == 6) options.encoding = "windows-1252";
  if (bits >> 5 == 7) options.zero = {"NA", "no"};
  return options;
}

void CheckSound(const DataTable& data) {
  const Observations& cells = data.cells;
  Require(cells.rows() > 0 && cells.columns() == data.variables.size(), "the shape is wrong");
  Require(cells.complete() || cells.missing.rows() == cells.rows(), "the mask's shape is wrong");
  for (size_t r = 0; r < cells.rows(); ++r) {
    ForEachOne(cells.values.view().row(r), [&](size_t c) {
      Require(c < cells.columns() && !cells.IsMissing(r, c), "a bit is set outside the data");
    });
  }
  const NamedModel model{data.variables, {cells.columns(), 0, {}}};
  Diagnostics diagnostics;
  Require(ReadModel(Input::FromBytes("model", ToJson(model)), diagnostics) == model,
          "the names or codings do not survive a model file");
}

}  // namespace
}  // namespace boltzlab

// The last byte picks the options.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  if (size == 0) return 0;
  const std::string_view file(reinterpret_cast<const char*>(bytes), size - 1);
  boltzlab::DataTable data;
  try {
    data =
        ReadData(boltzlab::Input::FromBytes("data", file), boltzlab::OptionsFrom(bytes[size - 1]));
  } catch (const boltzlab::InputError&) {
    return 0;
  }
  boltzlab::CheckSound(data);
  return 0;
}
