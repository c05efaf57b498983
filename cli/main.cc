#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <exception>

#include "cli/command.h"
#include "cli/console.h"
#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/base/text.h"

namespace boltzlab {

// Each has a file of its own.
std::vector<Command> AllCommands() {
  return {
      // The papers.
      BOLTZLAB_ROW(Command, ReproduceCommand),
      BOLTZLAB_ROW(Command, MergeCommand),
      BOLTZLAB_ROW(Command, ReportCommand),
      BOLTZLAB_ROW(Command, CheckCommand),
      BOLTZLAB_ROW(Command, DiffCommand),
      BOLTZLAB_ROW(Command, ProfileCommand),
      BOLTZLAB_ROW(Command, SettingsCommand),
      // Your own data.
      BOLTZLAB_ROW(Command, EdgesCommand),
      BOLTZLAB_ROW(Command, FitCommand),
      BOLTZLAB_ROW(Command, ScoreCommand),
      BOLTZLAB_ROW(Command, SampleCommand),
      BOLTZLAB_ROW(Command, PredictCommand),
      BOLTZLAB_ROW(Command, ImputeCommand),
      BOLTZLAB_ROW(Command, TransformCommand),
      BOLTZLAB_ROW(Command, DescribeCommand),
      BOLTZLAB_ROW(Command, HammingCommand),
      BOLTZLAB_ROW(Command, CentralityCommand),
      BOLTZLAB_ROW(Command, StabilityCommand),
      BOLTZLAB_ROW(Command, CompareCommand),
      BOLTZLAB_ROW(Command, BoundCommand),
  };
}

namespace {

// CLI11 would take -1 for a huge number, 010 for eight, and nan for a number.
void Assign(const Flag& flag, const std::string& text, uint64_t* target) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, *target);
  if (error != std::errc() || stop != end) {
    throw InputError("{} takes a whole number from 0 up, not '{}'", flag.name, text);
  }
}

void Assign(const Flag& flag, const std::string& text, double* target) {
  const std::optional<double> number = ParseNumber(text);
  if (!number || !std::isfinite(*number)) {
    throw InputError("{} takes a number, not '{}'", flag.name, text);
  }
  *target = *number;
}

void Assign(const Flag& flag, const std::string& text, std::string* target) {
  if (!flag.choices.empty() && std::ranges::count(flag.choices, text) == 0) {
    throw InputError("{} is one of {}, not '{}'", flag.name, Join(flag.choices, ", "), text);
  }
  *target = text;
}

void Assign(const Flag& flag, const std::string& text, std::vector<uint64_t>* target) {
  for (const std::string& part : SplitNames({text})) Assign(flag, part, &target->emplace_back());
}

template <class Number>
void Assign(const Flag& flag, const std::string& text, std::optional<Number>* target) {
  Assign(flag, text, &target->emplace());
}

CLI::Option* Bind(CLI::App& app, const Flag& flag, bool* target) {
  return app.add_flag(flag.name, *target, flag.help);
}

CLI::Option* Bind(CLI::App& app, const Flag& flag, std::vector<std::string>* target) {
  return app.add_option(flag.name, *target, flag.help)
      ->allow_extra_args(!flag.name.starts_with('-'))
      ->type_name(flag.name.starts_with('-') ? "VALUE" : "");
}

template <class T>
CLI::Option* Bind(CLI::App& app, const Flag& flag, T* target) {
  const auto assign = [&flag, target](const std::string& text) { Assign(flag, text, target); };
  const std::string value = flag.choices.empty() ? "VALUE" : Join(flag.choices, "|");
  return app.add_option_function<std::string>(flag.name, assign, flag.help)
      ->type_name(flag.name.starts_with('-') ? value : "");
}

ExitStatus Run(int argc, char** argv) {
  CLI::App app("Reproduces two papers on Boltzmann machines, and fits such models to your data.",
               "boltzlab");
  app.set_version_flag("--version", "boltzlab " BOLTZLAB_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Run 'boltzlab COMMAND --help' for a command's flags and examples.");
  const std::vector<Command> commands = AllCommands();
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    parser.footer("Examples:\n  " + Join(command.examples, "\n  "));
    for (const Flag& flag : command.flags) {
      std::visit([&](auto* target) { Bind(parser, flag, target)->required(flag.required); },
                 flag.target);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& error) {
    throw InputError("{} (see --help)", error.what());
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  std::fputs(app.help().c_str(), stderr);
  return ExitStatus::kBadInput;
}

int Complain(std::string_view message, ExitStatus status) {
  Notice(message);
  return static_cast<int>(status);
}

}  // namespace
}  // namespace boltzlab

int main(int argc, char** argv) {
  using boltzlab::ExitStatus;
  try {
    const ExitStatus status = boltzlab::Run(argc, argv);
    if (std::fflush(stdout) != 0) {
      return boltzlab::Complain("cannot write to standard output", ExitStatus::kBadInput);
    }
    return static_cast<int>(status);
  } catch (const boltzlab::InputError& error) {
    return boltzlab::Complain(boltzlab::Worded(error.diagnostic()), ExitStatus::kBadInput);
  } catch (const boltzlab::DiagnosedError& error) {
    return boltzlab::Complain(boltzlab::Worded(error.diagnostic()), ExitStatus::kFailed);
  } catch (const std::exception& error) {
    return boltzlab::Complain(error.what(), ExitStatus::kFailed);
  }
}
