#include "report/figure_file.h"

#include <boost/crc.hpp>
#include <cmath>
#include <filesystem>

#include "core/base/check.h"
#include "core/base/file.h"
#include "core/io/value.h"
#include "report/subprocess.h"

namespace boltzlab {
namespace {

constexpr int kDotsPerInch = 600;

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
  const TemporaryFolder folder;
  WriteFile(folder.path() / "figure.svg", svg);
  const std::string dots = std::to_string(is_png ? kDotsPerInch : 96);
  const std::string problem =
      RunProgram({"rsvg-convert", "--format", is_png ? "png" : "pdf", "--dpi-x", dots, "--dpi-y",
                  dots, "--background-color", "white", "--output", "figure", "figure.svg"},
                 folder.path());
  if (!problem.empty()) {
    throw InputError(
        "cannot make a {}: {}; it comes with librsvg2-bin (Debian) or librsvg (conda-forge), and "
        "an SVG does not need it",
        is_png ? "PNG" : "PDF", problem);
  }
  const std::string file = ReadFile(folder.path() / "figure");
  return is_png ? WithResolution(file) : file;
}

}  // namespace boltzlab
