#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "experiments/run/job.h"

namespace boltzlab {
namespace {

ExitStatus ListSettings(const std::string& profile) {
  const Settings settings = DefaultSettings(profile);
  Print(fmt::format("# The version of this file's format.\nversion = {}\n\n", kSettingsVersion));
  for (const Setting& setting : settings.declared()) {
    const char* quote = setting.domain.choices.empty() ? "" : "\"";
    Print(fmt::format("# {} ({})\n# Takes {}.\n{} = {}{}{}\n\n", setting.help,
                      setting.origin == Origin::kOurs ? "our choice" : "from the paper",
                      setting.domain.Describe(), setting.key, quote, settings.Text(setting.key),
                      quote));
  }
  return ExitStatus::kDone;
}

}  // namespace

Command SettingsCommand() {
  const auto profile = std::make_shared<std::string>("paper");
  return {"settings",
          "List every setting with its default and limits, as a file for --config",
          {"boltzlab settings --profile smoke > mine.toml"},
          {{"profile", profile.get(), "Whose defaults to show", {}, {"smoke", "paper", "deep"}}},
          {},
          [profile] { return ListSettings(*profile); }};
}

}  // namespace boltzlab
