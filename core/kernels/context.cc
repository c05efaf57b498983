#include "core/kernels/context.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>

#include "core/kernels/machine_limits.h"

namespace boltzlab {

struct Context::Monitor {
  const Controls& controls;
  std::mutex calling;  // Held during a callback.
  std::atomic<bool> stopped = false;
  std::atomic<bool> in_stage = false;
};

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
  if (outermost_) Report(0);
}

Stage::~Stage() {
  if (!outermost_) return;
  Report(1);
  context_.monitor_->in_stage = false;
}

void Stage::Advance(double work) {
  context_.CheckInterrupt();
  if (!outermost_) return;
  constexpr double kNearlyDone = 0.999;  // The work may outlast its forecast.
  Report(std::min(kNearlyDone, (done_ += work) / total_));
}

void Stage::Report(double share) const {
  const std::lock_guard lock(context_.monitor_->calling);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  context_.monitor_->controls.on_progress({name_, share, elapsed.count()});
}

}  // namespace boltzlab
