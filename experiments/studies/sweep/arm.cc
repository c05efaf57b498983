#include "experiments/studies/sweep/arm.h"

#include <fmt/format.h>

#include <algorithm>

namespace boltzlab::sweep {

Draws Arm::Gap(const MethodStyle& a, const MethodStyle& b, double samples) const {
  return Contrast(methods.Where({{"samples", samples}}), "kl_true", "method", a.key, b.key);
}

std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables) {
  const Table methods = results.tables.at(name).Where({{"variables", variables}});
  std::vector<double> schedules = Levels(methods, "steps");
  std::ranges::reverse(schedules);
  std::vector<Arm> arms;
  for (const double steps : schedules) {
    Arm arm{steps == 0 ? "exact likelihood" : fmt::format("CD-1, {} steps", steps),
            methods.Where({{"steps", steps}}),
            results.tables.at(name + "_curves").Where({{"variables", variables}, {"steps", steps}}),
            Table(results.tables.at(name + "_targets").columns())};
    const Table targets = results.tables.at(name + "_targets").Where({{"variables", variables}});
    for (const Cell& replicate : arm.methods.Distinct("replicate")) {
      arm.targets.Append(targets.Where({{"replicate", replicate}}));
    }
    arms.push_back(std::move(arm));
  }
  return arms;
}

std::vector<Arm> MainArms(const Results& results, const std::string& name) {
  return ArmsOf(results, name, results.settings.Count(name + ".variables"));
}

}  // namespace boltzlab::sweep
