#include "cli/progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace boltzlab {

std::string ProgressView::Update(const Progress& progress) {
  constexpr const char* kEraseLine = "\r\x1b[K";
  if (progress.done == progress.total) return terminal_ ? kEraseLine : "";
  if (progress.elapsed_s < shown_at_s_ + (terminal_ ? 0.1 : 5)) return "";
  shown_at_s_ = progress.elapsed_s;
  const double share = std::clamp(progress.share, 0.0, 1.0);
  std::string text =
      fmt::format("{:3.0f}%, {} of {} tasks", 100 * share, progress.done, progress.total);
  if (share >= 0.01) {
    text +=
        fmt::format(", about {} left", FormatDuration(progress.elapsed_s * (1 - share) / share));
  }
  if (!terminal_) return "boltzlab: " + text + "\n";
  constexpr size_t kWidth = 24;
  return fmt::format("{}[{:<{}}] {}", kEraseLine,
                     std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, text);
}

}  // namespace boltzlab
