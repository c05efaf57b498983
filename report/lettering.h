// How much room text needs. The reader's viewer picks the font, so the widths are those of a wide
// one, DejaVu Sans; Helvetica and Arial need less. Beyond ASCII they are generous estimates.
#ifndef BOLTZLAB_REPORT_LETTERING_H_
#define BOLTZLAB_REPORT_LETTERING_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

// Valid UTF-8 on one line, with nothing that XML forbids.
std::string Printable(std::string_view text);

// For a name among other words. One that runs from right to left is closed with a mark, or it would
// draw the numbers after it to its other side.
std::string InLine(const std::string& text);

double TextWidth(std::string_view text, double size);

// Printable, and with an ellipsis for its middle if it would be wider than `width`.
std::string Shortened(std::string_view text, double size, double width);

// Each is Shortened. Those that would look alike lose the words that they begin with, or failing
// that are told apart by their numbers, from 1.
std::vector<std::string> ShortNames(std::span<const std::string> names, double size, double width);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_LETTERING_H_
