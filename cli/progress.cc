#include "cli/progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/services/services.h"

namespace boltzlab {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

std::string ProgressView::Update(const Progress& progress) {
  if (progress.done == progress.total) return terminal_ ? kEraseLine : "";
  return Line(progress.share, progress.elapsed_s, SecondsLeft(progress.share, progress.elapsed_s),
              fmt::format("{} of {} tasks", progress.done, progress.total));
}

std::string ProgressView::UpdateStage(const StageProgress& progress) {
  const double elapsed_s = earlier_s_ + progress.elapsed_s;
  if (progress.share == 1) {
    earlier_s_ = elapsed_s;
    return shown_at_s_ > 0 && terminal_ ? kEraseLine : "";
  }
  return elapsed_s < 1 ? "" : Line(progress.share, elapsed_s, progress.left_s, progress.stage);
}

std::string ProgressView::Line(double share, double elapsed_s, double left_s,
                               std::string_view what) {
  if (elapsed_s < shown_at_s_ + (terminal_ ? 0.1 : 5)) return "";
  shown_at_s_ = elapsed_s;
  share = std::clamp(share, 0.0, 1.0);
  const std::string text = services::ProgressText(share, left_s, what);
  if (!terminal_) return "boltzlab: " + text + "\n";
  constexpr size_t kWidth = 24;
  return fmt::format("{}[{:<{}}] {}", kEraseLine,
                     std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, text);
}

}  // namespace boltzlab
