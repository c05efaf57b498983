// NumPy's .npy: a Python dictionary that gives the type, the order and the shape, and then the
// cells. Only numbers and booleans are read, so nothing is ever unpickled.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/formats.h"

namespace boltzlab {
namespace {

struct Header {
  char kind = 0;  // b, i, u or f.
  size_t item_bytes = 0;
  bool big_endian = false;
  bool column_major = false;
  size_t rows = 0;
  size_t columns = 1;
};

std::string_view PeekExactly(Input& input, size_t count) {
  const std::string_view bytes = input.Peek(count).substr(0, count);
  if (bytes.size() < count) throw InputError("{}: the .npy file is cut short", input.name());
  return bytes;
}

std::string_view Take(Input& input, size_t count) {
  const std::string_view bytes = PeekExactly(input, count);
  input.Skip(count);
  return bytes;
}

uint64_t Unsigned(std::string_view bytes, bool big_endian) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8 | static_cast<uint8_t>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

// What follows 'key': in the dictionary, up to the first of `ends` after its first character.
std::string_view Entry(std::string_view dictionary, std::string_view key, std::string_view ends) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) return {};
  const std::string_view rest = Trim(dictionary.substr(colon + 1));
  return rest.substr(0, rest.find_first_of(ends, 1));
}

Header ReadHeader(Input& input) {
  constexpr size_t kLongestHeader = size_t{1} << 20;
  const char version = Take(input, 8)[6];
  const size_t length = Unsigned(Take(input, version == 1 ? 2 : 4), false);
  if (version < 1 || version > 3 || length > kLongestHeader) {
    throw InputError("{}: the .npy header is damaged, or of an unknown version", input.name());
  }
  const std::string_view dictionary = Take(input, length);

  const std::string_view type = Entry(dictionary, "descr", "'\"");  // Such as '<f8.
  if (type.size() != 4 || !IsListed(type.substr(2), "b1,i1,i2,i4,i8,u1,u2,u4,u8,f2,f4,f8")) {
    throw InputError("{}: the array must hold booleans, integers or floats", input.name());
  }
  Header header{type[2], static_cast<size_t>(type[3] - '0'), type[1] == '>',
                Entry(dictionary, "fortran_order", ",}").starts_with("True")};

  const std::string_view shape = Entry(dictionary, "shape", ")");
  std::vector<size_t> sizes;
  for (const std::string& piece : Split(shape.substr(shape.empty() ? 0 : 1), ',')) {
    const std::string_view digits = Trim(piece);
    if (digits.empty()) continue;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), sizes.emplace_back()).ec !=
        std::errc()) {
      throw InputError("{}: the shape in the .npy header is damaged", input.name());
    }
  }
  if (sizes.empty() || sizes.size() > 2) {
    throw InputError("{}: the array has {}, and a table has 2", input.name(),
                     Count(sizes.size(), "dimension"));
  }
  header.rows = sizes[0];
  if (sizes.size() == 2) header.columns = sizes[1];
  return header;
}

double NumberIn(std::string_view bytes, const Header& header) {
  const uint64_t bits = Unsigned(bytes, header.big_endian);
  if (header.kind == 'i') {
    const size_t spare = 64 - 8 * bytes.size();
    return static_cast<double>(static_cast<int64_t>(bits << spare) >> spare);
  }
  if (header.kind != 'f') return static_cast<double>(bits);
  if (bytes.size() == 2) {
    // A half has a sign, 5 bits of exponent and 10 of fraction.
    const auto exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    if (exponent == 31 && fraction != 0) return NAN;
    const double size =
        exponent == 31 ? HUGE_VAL
                       : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    return bits >> 15 == 0 ? size : -size;
  }
  return bytes.size() == 4 ? AsTyped(std::bit_cast<float>(static_cast<uint32_t>(bits)))
                           : std::bit_cast<double>(bits);
}

}  // namespace

LabelledTable ReadNpy(Input& input, const ReadOptions& options) {
  const Header header = ReadHeader(input);
  const std::string& source = input.name();
  if (header.rows == 0 || header.columns == 0) throw InputError("{} has no rows of data", source);
  CheckSize(source, options.transpose ? header.columns : header.rows,
            options.transpose ? header.rows : header.columns, options.limits);
  const size_t records = header.column_major ? header.columns : header.rows;
  const size_t width = header.column_major ? header.rows : header.columns;
  PeekExactly(input, width * header.item_bytes);  // Before memory goes to cells that are not there.

  const bool by_variable = header.column_major != options.transpose;
  RawTable table{{source, "a NumPy array", "row", header.column_major}, options};
  if (!by_variable) table.Choose(std::vector<std::string>(width));
  std::vector<double> numbers(width);
  NumberCells cells;
  for (size_t record = 1; record <= records; ++record) {
    const std::string_view bytes = Take(input, width * header.item_bytes);
    for (size_t c = 0; c < width; ++c)
      numbers[c] = NumberIn(bytes.substr(c * header.item_bytes, header.item_bytes), header);
    if (by_variable) table.AddColumn("", cells.Of(numbers), {record, 1});
    if (!by_variable) table.AddRow(cells.Of(numbers), {record, 1});
  }
  if (!input.Peek(1).empty()) throw InputError("{}: more follows the .npy array", source);
  if (by_variable) table.ChooseAmongColumns();
  return Finished(std::move(table));
}

}  // namespace boltzlab
