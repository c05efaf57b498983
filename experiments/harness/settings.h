// The settings of a run: options that are kept by key, with a default for each profile. A value is
// read and checked as any option's when it is set, so a study never sees a bad one.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_SETTINGS_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_SETTINGS_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/option.h"

namespace boltzlab {

// Of a settings file, whose top-level key `version` may say so.
inline constexpr int kSettingsVersion = 1;

enum class Profile : uint8_t { kSmoke, kPaper, kDeep };

Profile ParseProfile(std::string_view name);

// Says what a value beyond the limit would need, such as "8 TiB".
using ResourceEstimate = std::function<std::string(double value)>;
ResourceEstimate CpuSecondsEach(double seconds);
ResourceEstimate BytesPerState(double bytes);  // For a number of binary variables.

struct Domain {
  NumberRange range;
  std::vector<std::string> choices;  // If there are any, the value is one of them and no number.
  ResourceEstimate resources;
  bool list = false;

  std::string Describe() const;
};

Domain Whole(double low, double high, ResourceEstimate resources = {});
Domain Real(double low, double high);
Domain OneOf(std::vector<std::string> choices);
Domain ListOf(Domain element);  // Not empty, and without repeats.

// Whether the papers give the value, or leave it open so that it is our choice.
enum class Origin : uint8_t { kPaper, kOurs };

struct Setting {
  std::string key;
  Origin origin = Origin::kOurs;
  Domain domain;
  // For `paper`, and then for `smoke` and `deep` where they differ. An empty one is `paper`'s.
  std::vector<std::string> defaults;
  std::string help;
};

class Settings {
 public:
  Settings(std::vector<Setting> declared, Profile profile);

  // A list is "1,2,3", with or without brackets. Throws InputError.
  void Set(const std::string& key, std::string_view value);
  // "KEY=VALUE".
  void Assign(std::string_view assignment);
  // TOML, in which `[vbm]` and `replicates = 5` is the key vbm.replicates.
  void Load(const std::filesystem::path& file);

  const std::string& Text(const std::string& key) const;
  double Number(const std::string& key) const;
  size_t Count(const std::string& key) const;
  std::vector<double> Numbers(const std::string& key) const;
  std::vector<size_t> Counts(const std::string& key) const;

  const std::vector<Setting>& declared() const { return declared_; }
  // Equal values have equal texts, and numbers and lists are valid JSON.
  const std::map<std::string, std::string>& values() const { return values_; }

 private:
  std::vector<Setting> declared_;
  std::map<std::string, std::string> values_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_SETTINGS_H_
