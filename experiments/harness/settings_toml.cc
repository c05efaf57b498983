// Settings::Load, apart because toml++ is slow to compile.
#include <toml++/toml.h>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "experiments/harness/settings.h"

namespace boltzlab {
namespace {

// As it would be typed after --set.
std::string TextOf(const toml::node& node) {
  if (const toml::array* array = node.as_array()) {
    std::vector<std::string> elements;
    for (const toml::node& element : *array) elements.push_back(TextOf(element));
    return "[" + Join(elements, ",") + "]";
  }
  if (node.is_string()) return node.value_or(std::string());
  if (node.is_number()) return fmt::format("{}", node.value_or(HUGE_VAL));
  return node.is_boolean() ? "a boolean" : "a date or a table";
}

// Checks the format's version, which is no setting, and takes it out.
void TakeVersion(toml::table& table, const std::string& file) {
  const toml::node* node = table.get("version");
  if (node == nullptr) return;
  if (!node->is_integer()) {
    throw InputError(
        "{}, line {}: the format version must be a number, such as 1, without quotes or a point",
        file, node->source().begin.line);
  }
  const int64_t version = node->value_or(int64_t{0});
  if (version < 1 || version > kSettingsVersion) {
    throw InputError("{}, line {}: the format version is {}, and this release reads up to {}", file,
                     node->source().begin.line, TextOf(*node), kSettingsVersion);
  }
  table.erase("version");
}

void LoadTable(const toml::table& table, const std::string& prefix, const std::string& file,
               Settings& settings) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const toml::table* inner = node.as_table()) {
      LoadTable(*inner, key + ".", file, settings);
      continue;
    }
    try {
      settings.Set(key, TextOf(node));
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", file, node.source().begin.line, error.what());
    }
  }
}

}  // namespace

void Settings::Load(const std::filesystem::path& file) {
  try {
    toml::table table = toml::parse(ReadFile(file));
    TakeVersion(table, file.string());
    LoadTable(table, "", file.string(), *this);
  } catch (const toml::parse_error& error) {
    throw InputError("{}, line {}: {}", file.string(), error.source().begin.line,
                     error.description());
  }
}

}  // namespace boltzlab
