#include "core/select/lane_paths.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/kernels/lasso_lanes.h"

namespace boltzlab {
namespace {

// One regression's way along its path. The kernels work for all lanes at once, between its turns.
class LanePath {
 public:
  // The lane has been evaluated without weights. `scales` has an entry for each term.
  LanePath(LassoLanes& lanes, size_t lane, std::span<const double> scales,
           PathWalk::Problem problem)
      : lanes_(lanes),
        lane_(lane),
        scales_(scales),
        problem_(Started(problem)),
        walk_(problem_),
        origin_(scales.size()),
        best_{.intercept = Weight(0), .lambda = problem_.largest_lambda},
        best_ebic_(walk_.Ebic(problem_.null_loss, 0)) {
    SetPenalties();
  }

  bool live() const { return lanes_.live[lane_]; }

  // After PlanLanes.
  void Step() {
    if (overshot_) {
      for (size_t i = 0; i < terms(); ++i) Weight(i) = (Weight(i) + origin_[i]) / 2;
      promise_ = HUGE_VAL;
      return;
    }
    objective_ = Objective();
    float longest = 0;
    for (size_t i = 0; i < terms(); ++i) {
      origin_[i] = Weight(i);
      Weight(i) = lanes_.proposal[i][lane_];
      longest = std::max(longest, std::abs(Weight(i) - origin_[i]));
    }
    promise_ = lanes_.promise[lane_];
    if (longest <= kLongestMove) return;
    for (size_t i = 0; i < terms(); ++i)
      Weight(i) = std::lerp(origin_[i], Weight(i), kLongestMove / longest);
    promise_ = HUGE_VAL;
  }

  // After EvaluateLanes.
  void Review() {
    overshot_ = !(Objective() <= objective_ + kRounding * problem_.null_loss);
    size_t weights = 0;
    for (size_t i = 1; i < terms(); ++i) weights += Weight(i) != 0 ? 1 : 0;
    const double loss = lanes_.loss[lane_];
    const double ebic = walk_.Ebic(loss, weights);
    const bool rough_will_do = walk_.IsBeaten(ebic) && !walk_.delicate();
    if (overshot_ ||
        !(rough_will_do ? 2 * problem_.rows * promise_ < problem_.price : Converged())) {
      lanes_.live[lane_] = ++steps_ < kMostSteps;
      return;
    }
    if (ebic < best_ebic_) {
      best_ebic_ = ebic;
      Keep(walk_.SurelyExplained(loss, weights));
    }
    walk_.Visit(loss, weights);
    steps_ = 0;
    lanes_.live[lane_] = !walk_.done();
    SetPenalties();
  }

  std::optional<NodeFit> Finish() {
    if (!walk_.done()) return std::nullopt;
    best_.fits = walk_.fits();
    return std::move(best_);
  }

 private:
  static constexpr float kLongestMove = 4;
  static constexpr size_t kMostSteps = 40;  // At one lambda.
  // As shares of the null loss.
  static constexpr double kRounding = 1e-6;
  static constexpr double kLastPromise = 1e-4;
  static constexpr double kTolerance = 1e-8;

  size_t terms() const { return scales_.size(); }
  size_t target() const { return lanes_.first + lane_ + 1; }
  float& Weight(size_t term) const { return lanes_.weights[term][lane_]; }
  double Penalty(size_t term) const { return lanes_.penalties[term][lane_]; }
  double Slope(size_t term) const { return lanes_.gradient[term][lane_]; }

  PathWalk::Problem Started(PathWalk::Problem problem) const {
    problem.null_loss = lanes_.loss[lane_];
    for (size_t i = 1; i < terms(); ++i) {
      if (i == target()) continue;
      problem.largest_lambda = std::max(problem.largest_lambda, std::abs(Slope(i)) / scales_[i]);
    }
    return problem;
  }

  void SetPenalties() {
    for (size_t i = 1; i < terms(); ++i)
      lanes_.penalties[i][lane_] = static_cast<float>(walk_.lambda() * scales_[i]);
    lanes_.penalties[target()][lane_] = 1e9F;
  }

  double Objective() const {
    double sum = lanes_.loss[lane_];
    for (size_t i = 1; i < terms(); ++i) sum += Penalty(i) * std::abs(Weight(i));
    return sum;
  }

  // The last Newton step was small, and no weight could now gain by moving alone.
  bool Converged() const {
    if (!(promise_ < kLastPromise * problem_.null_loss)) return false;
    double gain = 0;
    for (size_t i = 0; i < terms(); ++i) {
      const double pull = Weight(i) == 0 ? std::max(std::abs(Slope(i)) - Penalty(i), 0.0)
                                         : Slope(i) + std::copysign(Penalty(i), Weight(i));
      gain += Square(pull) / (2 * lanes_.hessian[i * terms() + i][lane_]);
    }
    return gain < kTolerance * problem_.null_loss;
  }

  void Keep(double explained) {
    best_.intercept = Weight(0);
    best_.lambda = walk_.lambda();
    best_.explained = explained;
    best_.inputs.clear();
    best_.weights.clear();
    for (uint32_t i = 1; i < terms(); ++i) {
      if (Weight(i) == 0) continue;
      best_.inputs.push_back(i - 1);
      best_.weights.push_back(Weight(i));
    }
  }

  LassoLanes& lanes_;
  size_t lane_;
  std::span<const double> scales_;
  PathWalk::Problem problem_;
  PathWalk walk_;
  // The step under way: where it began, the objective there, and what it should gain.
  std::vector<float> origin_;
  double objective_ = 0;
  double promise_ = 0;
  bool overshot_ = false;
  size_t steps_ = 0;
  NodeFit best_;
  double best_ebic_;
};

}  // namespace

bool SuitsLanes(size_t rows, size_t columns) {
  constexpr size_t kMostCells = 24'000;  // Where the two ways took equally long.
  return rows * columns <= kMostCells && columns < PatternTable::kMostTerms;
}

std::vector<std::optional<NodeFit>> FollowPathsInLanes(const Context& context,
                                                       const BitMatrix& data, double price,
                                                       double patience) {
  constexpr size_t kLanes = LassoLanes::kLanes;
  const PatternTable table(data.view());
  const std::vector<double> means = data.ColumnMeans();
  std::vector<double> scales = {0};
  for (const double mean : means) scales.push_back(std::sqrt(mean * (1 - mean)));
  const PathWalk::Problem problem{.rows = static_cast<double>(data.rows()),
                                  .inputs = data.columns() - 1,
                                  .price = price,
                                  .patience = patience};
  std::vector<std::optional<NodeFit>> nodes(data.columns());
  context.ForEach(DivideUp(data.columns(), kLanes), [&](size_t group) {
    LassoLanes lanes(table, group * kLanes);
    const size_t count = std::min(kLanes, data.columns() - lanes.first);
    for (size_t l = 0; l < count; ++l) {
      const double mean = means[lanes.first + l];
      lanes.live[l] = true;
      lanes.weights[0][l] = static_cast<float>(std::log(mean / (1 - mean)));
    }
    EvaluateLanes(context, table, lanes);
    std::vector<LanePath> paths;
    paths.reserve(count);
    for (size_t l = 0; l < count; ++l) paths.emplace_back(lanes, l, scales, problem);
    while (std::ranges::any_of(paths, &LanePath::live)) {
      PlanLanes(context, lanes);
      for (LanePath& path : paths) {
        if (path.live()) path.Step();
      }
      EvaluateLanes(context, table, lanes);
      for (LanePath& path : paths) {
        if (path.live()) path.Review();
      }
    }
    for (size_t l = 0; l < count; ++l) nodes[lanes.first + l] = paths[l].Finish();
  });
  return nodes;
}

}  // namespace boltzlab
