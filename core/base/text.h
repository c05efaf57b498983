// Small pieces of text handling that do not depend on the locale.
#ifndef BOLTZLAB_CORE_BASE_TEXT_H_
#define BOLTZLAB_CORE_BASE_TEXT_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

// Without leading and trailing ASCII white space.
std::string_view Trim(std::string_view text);

// The pieces between separators, empty ones included.
std::vector<std::string> Split(std::string_view text, char separator);

std::string Join(std::span<const std::string> pieces, std::string_view separator);

std::string ReplaceAll(std::string text, std::string_view from, std::string_view to);

// The number that the whole of `text` spells, if it does.
std::optional<double> ParseNumber(std::string_view text);

// The candidate that the fewest single-letter edits turn `word` into.
std::string Nearest(std::string_view word, std::span<const std::string> candidates);

// For HTML and XML, in text and in attributes.
std::string EscapeMarkup(std::string_view text);

// "850 ms", "12.3 s", "4.1 min", "2.0 h", "31 days".
std::string FormatDuration(double seconds);

// "512 B", "1.5 GiB".
std::string FormatBytes(double bytes);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_TEXT_H_
