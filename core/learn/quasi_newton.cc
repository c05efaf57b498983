#include "core/learn/quasi_newton.h"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

#include "core/base/check.h"

namespace boltzlab {
namespace {

struct Call {
  const Objective& objective;
  size_t size;
  size_t iterations = 0;
  std::exception_ptr error;  // An exception must not unwind through the C library.
};

double Evaluate(void* instance, const double* point, double* gradient, int /*n*/, double /*step*/) {
  Call& call = *static_cast<Call*>(instance);
  try {
    if (!call.error) return call.objective({point, call.size}, {gradient, call.size});
  } catch (...) {
    call.error = std::current_exception();
  }
  std::fill_n(gradient, call.size, 0);
  return HUGE_VAL;
}

int Progress(void* instance, const double* /*x*/, const double* /*g*/, double /*fx*/,
             double /*xnorm*/, double /*gnorm*/, double /*step*/, int /*n*/, int k, int /*ls*/) {
  static_cast<Call*>(instance)->iterations = k;
  return 0;
}

}  // namespace

FitSummary Minimize(const Objective& objective, const MinimizeOptions& options,
                    std::span<double> point) {
  Require(!point.empty() && options.max_iterations > 0, "Minimize: {} variables, {} iterations",
          point.size(), options.max_iterations);
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = options.memory;
  parameters.epsilon = options.tolerance;
  parameters.max_iterations = static_cast<int>(options.max_iterations);
  const auto size = static_cast<int>(point.size());
  const std::unique_ptr<double, void (*)(double*)> x(lbfgs_malloc(size), lbfgs_free);
  std::ranges::copy(point, x.get());
  Call call{objective, point.size()};
  double value = 0;
  const int status = lbfgs(size, x.get(), &value, Evaluate, Progress, &call, &parameters);
  if (call.error) std::rethrow_exception(call.error);
  if (!std::isfinite(value)) return {StopReason::kDiverged, call.iterations};
  std::copy_n(x.get(), point.size(), point.begin());
  // A line search that cannot tell its points apart has reached the precision of the objective.
  const bool converged = status >= 0 || status == LBFGSERR_ROUNDING_ERROR ||
                         status == LBFGSERR_WIDTHTOOSMALL || status == LBFGSERR_MINIMUMSTEP;
  return {converged ? StopReason::kConverged : StopReason::kIterationLimit, call.iterations};
}

}  // namespace boltzlab
