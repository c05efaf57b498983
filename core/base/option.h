// An option is declared once: its default is the initialiser of its member, and one Option gives
// its name, help and range. The flags of the program, the arguments of Python and R, the settings
// of a run, and their help and validation all derive from those.
#ifndef BOLTZLAB_CORE_BASE_OPTION_H_
#define BOLTZLAB_CORE_BASE_OPTION_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace boltzlab {

// Where an option's value is. An optional number, an empty text or an empty list is "not given".
using OptionTarget =
    std::variant<bool*, std::string*, uint64_t*, double*, std::optional<uint64_t>*,
                 std::optional<double>*, std::vector<std::string>*, std::vector<uint64_t>*>;

// Of a number, or of each in a list, which must be finite in any case.
struct NumberRange {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  bool open = false;   // Whether the ends are excluded.
  bool whole = false;  // Whether even a double must be a whole number.
};

struct Option {
  std::string name;
  OptionTarget target;
  std::string help;
  NumberRange range;
  std::vector<std::string> choices;  // Of a text; empty for any.
};

// Empty if it is not given. A number reads back exactly.
std::string ValueText(const OptionTarget& target);

// In words, such as "a whole number from 1 to 100" or "one of and, or".
std::string AllowedValues(const Option& option);

// Sets the option from text as a person types it, and adds to a list. Numbers in a list have commas
// between them. Throws InputError if the value is not allowed.
void Assign(const Option& option, std::string_view text);

// Throws InputError for the first option whose value is not allowed.
void CheckValues(std::span<const Option> options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_OPTION_H_
