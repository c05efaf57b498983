#include "core/io/read.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/refusal.h"

namespace boltzlab {
namespace {

using namespace std::string_view_literals;

// Names the formats that people mistake for text.
void RefuseForeignFormats(Input& input) {
  constexpr std::string_view kExport = "save the table as CSV";
  constexpr std::string_view kUnpack = "unpack it, or use gzip";
  constexpr std::string_view kProgram =
      "the boltzlab program reads those, and the library does not; save the table as CSV";
  constexpr auto kFormats = std::to_array<std::array<std::string_view, 3>>({
      {"PK\3\4", "an Excel workbook or a zip archive",
       "the boltzlab program reads .xlsx, and the library does not; save the table as CSV, or "
       "unpack it"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook in the old .xls format, or one with a password",
       "save it as .xlsx without a password, or as CSV"},
      {"\x89HDF", "an HDF5 file", kExport},
      {"MATLAB 5.0", "a MATLAB file", kExport},
      {"PAR1\x15", "a Parquet file", kExport},
      {"$FL2@", "an SPSS file", kProgram},
      {"$FL3@", "an SPSS file", kProgram},
      {"RDX3\n", "an R workspace", kExport},
      {"X\n\0\0\0"sv, "an R object", kExport},
      {"ARROW1\0"sv, "a Feather file", kExport},
      {"HEADER RECORD*******LIB", "a SAS transport file", kExport},
      {"\0\0\0\0\0\0\0\0\0\0\0\0\xC2\xEA\x81\x60"sv, "a SAS file", kExport},
      {"BZh91AY", "packed with bzip2", kUnpack},
      {"\3757zXZ", "packed with xz", kUnpack},
      {"\x28\xB5\x2F\xFD", "packed with zstd", kUnpack},
  });
  if (IsStata(input)) throw InputError("{} is a Stata file: {}", input.name(), kProgram);
  for (const auto& [magic, what, advice] : kFormats) {
    if (input.Peek(magic.size()).starts_with(magic)) {
      throw InputError("{} is {}: {}", input.name(), what, advice);
    }
  }
}

}  // namespace

LabelledTable ReadLabelled(Input input, const ReadOptions& options) {
  if (options.more_formats != nullptr) {
    if (std::optional<LabelledTable> table = options.more_formats(input, options))
      return *std::move(table);
  }
  RefuseForeignFormats(input);
  const bool npy = input.Peek(6).starts_with("\x93NUMPY");
  if (!npy) input = Decoded(std::move(input), options.encoding);
  const bool market = Folded(std::string(input.Peek(14).substr(0, 14))) == "%%matrixmarket";
  LabelledTable table = npy      ? ReadNpy(input, options)
                        : market ? ReadMatrixMarket(input, options)
                                 : ReadTextTable(input, options);
  if (!options.sheet.empty()) {
    table.data.diagnostics.push_back(
        UnusedReadOption("sheet", "is ignored, as this is no workbook"));
  }
  return table;
}

bool HasThreshold(const ReadOptions& options) {
  return options.threshold || !options.thresholds.empty() ||
         std::ranges::any_of(options.expected, [](const Variable& variable) {
           return variable.coding && variable.coding->threshold;
         });
}

bool IsStata(Input& bytes) {
  const std::string_view head = bytes.Peek(11);
  // Before Stata 13: the release of the format, the byte order, and a 1.
  const bool old = head.size() > 3 && head[0] >= 104 && head[0] <= 115 &&
                   (head[1] == 1 || head[1] == 2) && head[2] == 1;
  return old || head.starts_with("<stata_dta>");
}

std::span<const std::string_view> NumberCells::Of(std::span<const double> numbers) {
  cells_.resize(numbers.size());
  texts_.clear();
  std::ranges::transform(numbers, cells_.begin(), [&](double number) -> std::string_view {
    if (number >= 0 && number <= 9 && number == static_cast<int>(number))
      return {&"0123456789"[static_cast<int>(number)], 1};
    return texts_.emplace_back(std::isnan(number) ? "" : fmt::format("{}", number));
  });
  return cells_;
}

double AsTyped(float number) {
  if (number == std::floor(number)) return number;
  return ParseNumber(fmt::format("{}", number)).value_or(number);
}

DataTable ReadData(Input input, const ReadOptions& options) {
  return ReadLabelled(std::move(input), options).data;
}

}  // namespace boltzlab
