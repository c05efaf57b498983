// Runs the library's work on a thread of its own, while the calling thread waits without Python's
// lock. That thread wakes often to show progress and to look for signals, which only it may see. So
// the library's callbacks, which come from any thread, never touch Python.
#ifndef BOLTZLAB_BINDINGS_PYTHON_NATIVE_RUN_H_
#define BOLTZLAB_BINDINGS_PYTHON_NATIVE_RUN_H_

#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#include "boltzlab/boltzlab.h"

namespace boltzlab::python {

namespace py = pybind11;

// `wait` must not throw.
template <class Wait>
void WithoutLock(Wait wait) {
  PyThreadState* const state = PyEval_SaveThread();
  wait();
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Python is exiting, and unwinds this daemon thread, whose destructors would need the lock.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

// Returns work(control). `options` has "threads", and "progress": a function of a stage, the share
// of it that is done, and its seconds so far.
template <class Work>
auto Run(const py::dict& options, Work work) {
  const py::object show = options["progress"];
  std::atomic<bool> stop = false;
  std::mutex mutex;
  Model::Progress latest;
  const auto read_latest = [&] {
    const std::lock_guard lock(mutex);
    return latest;
  };

  Model::Control control;
  control.threads = options["threads"].cast<size_t>();
  control.should_stop = [&] { return stop.load(); };
  control.on_progress = [&](const Model::Progress& progress) {
    const std::lock_guard lock(mutex);
    latest = progress;
  };

  auto result = std::async(std::launch::async, [&] { return work(control); });
  try {
    for (;;) {
      constexpr std::chrono::milliseconds kTick(50);
      bool done = false;
      WithoutLock([&] { done = result.wait_for(kTick) == std::future_status::ready; });
      if (done) break;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      const Model::Progress progress = read_latest();
      show(progress.stage, progress.share, progress.elapsed_seconds);
    }
  } catch (const std::exception&) {
    stop = true;
    WithoutLock([&] { result.wait(); });
    throw;
  }
  return result.get();
}

}  // namespace boltzlab::python

#endif  // BOLTZLAB_BINDINGS_PYTHON_NATIVE_RUN_H_
