// Long work, with R's interrupts and progress line. Only R's own thread may call R, and the library
// calls back from any. So the work gets a thread of its own, and R's thread watches it.
#ifndef BOLTZLAB_BINDINGS_R_SRC_WATCH_H_
#define BOLTZLAB_BINDINGS_R_SRC_WATCH_H_

#include <boltzlab/boltzlab.h>

#include <atomic>
#include <chrono>
#include <cpp11.hpp>
#include <future>
#include <mutex>

namespace boltzlab::r {

// Returns work(options), which must not touch R. Meanwhile it calls show(stage, share) ten times a
// second. If R jumps, as on Ctrl-C, the work has ended before the jump goes on.
template <class Options, class Work>
auto Watched(Options options, const cpp11::function& show, Work work) {
  std::atomic<bool> stop = false;
  std::mutex mutex;
  Model::Progress latest;
  options.control.should_stop = [&] { return stop.load(); };
  options.control.on_progress = [&](const Model::Progress& progress) {
    const std::scoped_lock lock(mutex);
    latest = progress;
  };
  const auto read_latest = [&] {
    const std::scoped_lock lock(mutex);
    return latest;
  };
  auto result = std::async(std::launch::async, [&] { return work(options); });
  try {
    while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      cpp11::check_user_interrupt();
      const Model::Progress now = read_latest();
      show(now.stage, now.share);
    }
  } catch (...) {  // cpp11 turns a jump into an exception.
    stop = true;
    result.wait();
    throw;
  }
  return result.get();
}

}  // namespace boltzlab::r

#endif  // BOLTZLAB_BINDINGS_R_SRC_WATCH_H_
