#include "core/kernels/context.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <vector>

#include "core/kernels/machine_limits.h"

namespace boltzlab {

struct Context::Monitor {
  double Now() const {
    if (controls.clock) return controls.clock();
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  const Controls& controls;
  std::mutex calling;  // Held during a callback.
  std::atomic<bool> stopped = false;
  std::atomic<bool> in_stage = false;
  std::vector<const WorkAhead*> ahead;  // The innermost first. `calling` guards it.
};

double SecondsLeft(double share, double elapsed_s) {
  return share < 0.01 ? 0 : elapsed_s * (1 - share) / share;
}

void Context::Run(const Controls& controls, const std::function<void(const Context&)>& work) {
  Monitor monitor{controls};
  Context context(Kernels::Best());
  context.monitor_ = &monitor;
  // A caller's own arena is a limit too.
  size_t threads = std::min<size_t>(UsableCores(), tbb::this_task_arena::max_concurrency());
  if (controls.threads > 0) threads = std::min(threads, controls.threads);
  context.CheckInterrupt();
  tbb::task_arena(static_cast<int>(threads)).execute([&] { work(context); });
}

Context Context::Serial() const {
  Context serial(Kernels::Serial());
  serial.monitor_ = monitor_;
  return serial;
}

void Context::CheckInterrupt() const {
  if (monitor_ == nullptr || !monitor_->controls.should_stop) return;
  if (const std::unique_lock lock(monitor_->calling, std::try_to_lock); lock) {
    if (!monitor_->stopped && monitor_->controls.should_stop()) monitor_->stopped = true;
  }
  if (monitor_->stopped) throw Interrupted();
}

void Context::ForEach(size_t count, const std::function<void(size_t)>& body) const {
  Kernels::ForEach(count, [&](size_t i) {
    CheckInterrupt();
    body(i);
  });
}

Stage::Stage(const Context& context, std::string_view name, double total)
    : context_(context),
      name_(name),
      total_(total),
      outermost_(context.monitor_ != nullptr && context.monitor_->controls.on_progress &&
                 !context.monitor_->in_stage.exchange(true)) {
  if (!outermost_) return;
  start_s_ = context.monitor_->Now();
  Report(0);
}

Stage::~Stage() {
  if (!outermost_) return;
  Report(1);
  context_.monitor_->in_stage = false;
}

void Stage::Advance(double work) {
  context_.CheckInterrupt();
  if (!outermost_) return;
  constexpr double kNearlyDone = 0.999;
  constexpr double kOverrun = 1.3;  // Work that outlasts its forecast is seldom about to end.
  const double done = done_ += work;
  if (kNearlyDone * done > total_) total_ = kOverrun * done;
  Report(std::min(kNearlyDone, done / total_));
}

void Stage::Report(double share) const {
  Context::Monitor& monitor = *context_.monitor_;
  const std::lock_guard lock(monitor.calling);
  const double now = monitor.Now();
  double left = SecondsLeft(share, now - start_s_);
  if (left > 0 || share == 1) {
    for (const WorkAhead* work : monitor.ahead)
      left += work->times_ * (now - work->start_s_ + left);
  }
  monitor.controls.on_progress({name_, share, now - start_s_, left});
}

WorkAhead::WorkAhead(const Context& context, double times)
    : monitor_(context.monitor_ == nullptr || context.monitor_->in_stage ? nullptr
                                                                         : context.monitor_),
      times_(times) {
  if (monitor_ == nullptr) return;
  const std::lock_guard lock(monitor_->calling);
  start_s_ = monitor_->Now();
  monitor_->ahead.insert(monitor_->ahead.begin(), this);
}

WorkAhead::~WorkAhead() {
  if (monitor_ == nullptr) return;
  const std::lock_guard lock(monitor_->calling);
  std::erase(monitor_->ahead, this);
}

}  // namespace boltzlab
