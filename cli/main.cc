#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cctype>
#include <cstdio>
#include <exception>

#include "cli/command.h"
#include "cli/console.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/kernels/context.h"

namespace boltzlab {
namespace {

void AddFlag(CLI::App& app, const Option& flag, bool required) {
  const bool positional = flag.name.size() > 1 && std::isupper(flag.name[0]) != 0;
  std::string name = positional ? flag.name : "--" + flag.name;
  if (flag.name == "output" || flag.name == "n") name = fmt::format("-{},{}", flag.name[0], name);
  if (bool* const* target = std::get_if<bool*>(&flag.target)) {
    app.add_flag(name, **target, flag.help);
    return;
  }
  // CLI11 would take -1 for a huge number, 010 for eight, and nan for a number.
  const auto assign = [&flag](const CLI::results_t& texts) {
    for (const std::string& text : texts) Assign(flag, text);
    return true;
  };
  const std::string usual = required ? "" : ValueText(flag.target);
  CLI::Option* option =
      app.add_option(name, assign, flag.help + (usual.empty() ? "" : " (default: " + usual + ")"));
  if (std::holds_alternative<std::vector<std::string>*>(flag.target))
    option->expected(1, -1)->allow_extra_args(positional)->take_all();
  if (!positional) option->type_name(flag.choices.empty() ? "VALUE" : Join(flag.choices, "|"));
  option->required(required);
}

ExitStatus Run(int argc, char** argv) {
  CLI::App app("Reproduces two papers on Boltzmann machines, and fits such models to your data.",
               "boltzlab");
  app.set_version_flag("--version", "boltzlab " BOLTZLAB_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Run 'boltzlab COMMAND --help' for a command's flags and examples.");
  std::vector<Command> commands = JobCommands();
  for (const std::vector<Command>& more : {RunCommands(), OwnDataCommands(), {BoundCommand()}})
    commands.insert(commands.end(), more.begin(), more.end());
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    parser.footer("Examples:\n  " + Join(command.examples, "\n  "));
    for (const Option& flag : command.flags)
      AddFlag(parser, flag, std::ranges::count(command.required, flag.name) > 0);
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
  } catch (const boltzlab::Interrupted&) {
    return boltzlab::Complain("stopped early, and no file was written", ExitStatus::kInterrupted);
  } catch (const std::exception& error) {
    return boltzlab::Complain(error.what(), ExitStatus::kFailed);
  }
}
