#include "cli/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "api/services/services.h"

namespace boltzlab {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

std::string ProgressView::Update(const Progress& progress) {
  if (progress.done == progress.total) return terminal_ ? kEraseLine : "";
  if (!IsDue(progress.elapsed_s)) return "";
  return Line(progress.share, progress.elapsed_s,
              fmt::format("{} of {} tasks", progress.done, progress.total));
}

std::string ProgressView::UpdateStage(const StageProgress& progress) {
  if (progress.share == 1) return std::exchange(shown_at_s_, 0) > 0 && terminal_ ? kEraseLine : "";
  if (progress.elapsed_s < 1 || !IsDue(progress.elapsed_s)) return "";
  return Line(progress.share, progress.elapsed_s, progress.stage);
}

bool ProgressView::IsDue(double elapsed_s) const {
  return elapsed_s >= shown_at_s_ + (terminal_ ? 0.1 : 5);
}

std::string ProgressView::Line(double share, double elapsed_s, std::string_view what) {
  shown_at_s_ = elapsed_s;
  share = std::clamp(share, 0.0, 1.0);
  const std::string text = services::ProgressText(share, elapsed_s, what);
  if (!terminal_) return "boltzlab: " + text + "\n";
  constexpr size_t kWidth = 24;
  return fmt::format("{}[{:<{}}] {}", kEraseLine,
                     std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, text);
}

}  // namespace boltzlab
