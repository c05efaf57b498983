// A figure as a file for a journal. PDF and PNG are made from the SVG by librsvg's program
// rsvg-convert, so all three show the same picture.
#ifndef BOLTZLAB_REPORT_FIGURE_FILE_H_
#define BOLTZLAB_REPORT_FIGURE_FILE_H_

#include <cstdint>
#include <string>

namespace boltzlab {

enum class FigureFormat : uint8_t { kSvg, kPdf, kPng };

// By its extension, in either case. Throws InputError for any other.
FigureFormat FigureFormatOf(const std::string& path);

// The file's bytes, for the SVG of a Canvas. A PNG has 600 dots an inch. Throws InputError if
// rsvg-convert is needed and is absent or fails.
std::string FigureFile(const std::string& svg, FigureFormat format);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_FIGURE_FILE_H_
