// A value of any shape, as results and arguments cross to a front end: the program writes one as
// JSON, and Python and R make their own lists, arrays and frames of it.
#ifndef BOLTZLAB_CORE_IO_ANY_VALUE_H_
#define BOLTZLAB_CORE_IO_ANY_VALUE_H_

#include <any>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/io/result_table.h"

namespace boltzlab {

struct AnyValue;
struct NamedValue;
using AnyList = std::vector<AnyValue>;
using AnyRecord = std::vector<NamedValue>;

// An object that only its maker can look into.
struct Opaque {
  std::any object;
};

// A const char* is a string literal.
struct AnyValue : std::variant<std::monostate, bool, uint64_t, double, const char*, std::string,
                               std::vector<uint8_t>, std::vector<double>, std::vector<std::string>,
                               ResultTable, AnyList, AnyRecord, Opaque> {
  using variant::variant;
  const variant& content() const { return *this; }
};

struct NamedValue {
  std::string name;
  AnyValue value;
};

// Null if the record has no such member, or it is empty.
const AnyValue* FindMember(const AnyRecord& record, std::string_view name);

// Throws std::bad_variant_access unless the record has that member with that type.
template <class Type>
const Type& Member(const AnyRecord& record, std::string_view name) {
  if (const AnyValue* value = FindMember(record, name)) return std::get<Type>(*value);
  throw std::bad_variant_access();
}

// Of a truth value, a number or a text; and nothing for any other.
std::optional<std::string> ScalarText(const AnyValue& value);

// A line "name: value" for each of those among its members.
std::string ToLines(const AnyRecord& record);

// One line. A table is a list of its rows, and a number that is not finite is null.
std::string ToJsonLine(const AnyValue& value);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_ANY_VALUE_H_
