#include "report/figure_file.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace boltzlab {
namespace {

constexpr int kDotsPerInch = 600;

// A file without a name, which a child process can read or write.
class UnnamedFile {
 public:
  explicit UnnamedFile(const std::string& content = "") {
    if (!file_ || pwrite(descriptor(), content.data(), content.size(), 0) != std::ssize(content)) {
      throw InputError("cannot write a temporary file: {}", std::generic_category().message(errno));
    }
  }

  int descriptor() const { return fileno(file_.get()); }
  std::string Content() const {
    std::string content(std::max<off_t>(0, lseek(descriptor(), 0, SEEK_END)), '\0');
    content.resize(std::max<ssize_t>(0, pread(descriptor(), content.data(), content.size(), 0)));
    return content;
  }

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_{std::tmpfile(), std::fclose};
};

// Runs a program from the PATH, with no shell in between, and replaces `text` by what the program
// makes of it. Returns what went wrong, or "".
std::string Filter(std::vector<std::string> arguments, std::string& text) {
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  const UnnamedFile input(text);
  const UnnamedFile output;
  const UnnamedFile errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) return arguments[0] + " is not installed";
  if (error != 0) return arguments[0] + " did not start: " + std::generic_category().message(error);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) return arguments[0] + " failed: " + Split(Trim(errors.Content()), '\n').back();
  text = output.Content();
  return "";
}

std::string BigEndian(uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

// Publishers read the resolution from a pHYs chunk, which rsvg-convert does not write.
std::string WithResolution(std::string png) {
  constexpr size_t kEndOfHeader = 33;
  if (png.find("pHYs") < png.find("IDAT")) return png;
  const std::string per_metre = BigEndian(std::lround(kDotsPerInch / 0.0254));
  const std::string chunk = "pHYs" + per_metre + per_metre + '\1';
  boost::crc_32_type crc;
  crc.process_bytes(chunk.data(), chunk.size());
  return png.insert(kEndOfHeader, BigEndian(chunk.size() - 4) + chunk + BigEndian(crc.checksum()));
}

}  // namespace

FigureFormat FigureFormatOf(const std::string& path) {
  const std::string extension = Folded(std::filesystem::path(path).extension());
  if (extension == ".svg") return FigureFormat::kSvg;
  if (extension == ".pdf") return FigureFormat::kPdf;
  if (extension == ".png") return FigureFormat::kPng;
  throw InputError("cannot write a figure to {}: its name must end in .svg, .pdf or .png", path);
}

std::string FigureFile(const std::string& svg, FigureFormat format) {
  if (format == FigureFormat::kSvg) return svg;
  const bool is_png = format == FigureFormat::kPng;
  const std::string dots = std::to_string(is_png ? kDotsPerInch : 96);
  std::string file = svg;
  const std::string problem = Filter({"rsvg-convert", "--format", is_png ? "png" : "pdf", "--dpi-x",
                                      dots, "--dpi-y", dots, "--background-color", "white"},
                                     file);
  if (!problem.empty()) {
    throw InputError(
        "cannot make a {}: {}; it comes with librsvg2-bin (Debian) or librsvg (conda-forge), and "
        "an SVG does not need it",
        is_png ? "PNG" : "PDF", problem);
  }
  return is_png ? WithResolution(file) : file;
}

}  // namespace boltzlab
