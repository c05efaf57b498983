// The skeleton of every command on a person's own table or model. Such a command is an operation of
// api/services. Its session gives it that operation's flags, refuses bad outputs before the work,
// reads the files, prints the notices, and writes the outputs once all of them are whole.
#ifndef BOLTZLAB_CLI_SESSION_H_
#define BOLTZLAB_CLI_SESSION_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "api/services/services.h"
#include "cli/command.h"
#include "cli/output_files.h"

namespace boltzlab {

class Session : public std::enable_shared_from_this<Session> {
 public:
  // Adds the flags of the operation that has the command's name, but for those that the command
  // has itself. The command then calls `body`, which is to call Run and print its result. A process
  // runs one command, so all of them can share a session.
  Command Complete(Command command, void (*body)(Session&));

  // Checks the options and the outputs, and reads the inputs. It does so only once.
  void Load();
  // Loads, runs the command's operation or another one, and prints its notices. The figures, the
  // report and the methods are made from the pages of the last result that has any.
  services::Result Run(std::string_view operation = {});
  // From now on, Ctrl-C and SIGTERM stop the work and leave the command to write what it has.
  static void CatchInterrupts();
  static bool interrupted();
  // After a stop, for the short work that is still to be done.
  void IgnoreStop() { context_ = &unwatched_.emplace(static_cast<const Kernels&>(*context_)); }
  void SpareEarlierFiles() { staged_.SpareEarlierFiles(); }
  // To standard output, or to the file of -o.
  void Print(std::string_view text);
  // To the file of that entry in `files`, if it was asked for.
  void Write(const std::string& flag, const std::function<std::string()>& content);
  // The pages and the kinds of figure that were asked for.
  std::vector<std::string> WantedPages() const;
  const Context& context() const { return *context_; }
  // Reads a table, and prints its notices.
  std::shared_ptr<const services::Dataset> ReadFile(const services::Request& how,
                                                    const std::string& path);

  services::Request request;
  bool json = false;
  bool include = false;               // Of `impute`.
  bool partial = false;               // Of `fit`.
  std::optional<uint64_t> count;      // Of `sample`.
  std::optional<uint64_t> bootstrap;  // Of `fit`, whose default depends on its outputs.
  // Paths, by the names of their flags. An empty one was not given.
  std::map<std::string, std::string> inputs;
  std::map<std::string, std::string> files;

 private:
  void AddFlags(const services::Operation& operation, Command& command);
  void CheckPaths() const;
  void Tell(const Diagnostics& diagnostics);
  void Commit();

  const services::Operation* operation_ = nullptr;
  const Context* context_ = nullptr;
  std::optional<Context> unwatched_;
  std::vector<std::string> tables_;
  std::vector<std::string> figures_;  // Each is [KIND=]FILE.
  bool loaded_ = false;
  std::string held_;  // What the file of -o is to hold.
  services::Pages pages_;
  OutputFiles staged_;
  ExitStatus status_ = ExitStatus::kDone;
};

// Each is in the file of its name.
Command FitCommand(Session& session);
Command DescribeCommand(Session& session);
std::vector<Command> QueryCommands(Session& session);
std::vector<Command> AnalysisCommands(Session& session);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_SESSION_H_
