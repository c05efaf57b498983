// What long work takes: kernels, a limit on threads, someone to tell of its progress, and a way to
// be stopped. Plain Kernels convert to a Context that nobody watches, so a short job needs no more.
// Watching never changes a result.
#ifndef BOLTZLAB_CORE_KERNELS_CONTEXT_H_
#define BOLTZLAB_CORE_KERNELS_CONTEXT_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "core/kernels/kernels.h"

namespace boltzlab {

struct StageProgress {
  std::string_view stage;  // Such as "choosing edges".
  double share = 0;        // Of the stage. The last report has 1, however the stage ended.
  double elapsed_s = 0;
  double left_s = 0;  // Of the stage and of all WorkAhead. 0 while it is too early to say.
};

// At the pace so far. 0 while it is too early to say.
double SecondsLeft(double share, double elapsed_s);

// The callbacks come from any thread, but one at a time. Neither may throw.
struct Controls {
  size_t threads = 0;  // At most; 0 for all that the process may use.
  std::function<void(const StageProgress&)> on_progress;
  std::function<bool()> should_stop;
  std::function<double()> clock;  // In seconds. If there is none, it is the steady clock.
};

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

class Context : public Kernels {
 public:
  Context(const Kernels& kernels) : Kernels(kernels) {}  // NOLINT(google-explicit-constructor)

  // Calls `work` with a context that obeys `controls`.
  static void Run(const Controls& controls, const std::function<void(const Context&)>& work);

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Kernels is a value, not an
  // interface. Whatever takes one does short work, and rightly gets the unwatched versions.
  Context Serial() const;
  // Throws Interrupted once the controls have asked for a stop. It is cheap enough for a loop whose
  // steps take microseconds.
  void CheckInterrupt() const;
  // As Kernels::ForEach, with that check before each call.
  void ForEach(size_t count, const std::function<void(size_t)>& body) const;
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  friend class Stage;
  friend class WorkAhead;
  struct Monitor;

  Monitor* monitor_ = nullptr;
};

// A part of the work whose progress is reported. A stage that begins inside another stays silent,
// so a fit reports its own steps, and a bootstrap reports its fits.
class Stage {
 public:
  // `total` is the work that is expected, in any unit. `name` must outlive the stage.
  Stage(const Context& context, std::string_view name, double total);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  // Counts work as done, and checks for an interrupt. Any thread may call it.
  void Advance(double work = 1);
  // For work whose total is known only on the way.
  void ExpectMore(double work) { total_ = done_ + work; }

 private:
  void Report(double share) const;

  Context context_;
  std::string_view name_;
  std::atomic<double> total_;
  std::atomic<double> done_ = 0;
  double start_s_ = 0;
  bool outermost_;
};

// Says that more of the job will follow, and will take so many `times` as long as all that is done
// while this lives. The stages of that time count it in the time left. Inside a stage it has no
// effect.
class WorkAhead {
 public:
  WorkAhead(const Context& context, double times);
  WorkAhead(const WorkAhead&) = delete;
  WorkAhead& operator=(const WorkAhead&) = delete;
  ~WorkAhead();

 private:
  friend class Stage;

  Context::Monitor* monitor_;  // Null if it has no effect.
  double times_;
  double start_s_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_CONTEXT_H_
