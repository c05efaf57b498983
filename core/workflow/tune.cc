#include "core/workflow/tune.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "core/base/check.h"
#include "core/data/clusters.h"
#include "core/data/folds.h"
#include "core/data/row_weights.h"
#include "core/kernels/memory.h"
#include "core/workflow/tune_paths.h"

namespace boltzlab {
namespace {

// Shares of the budget. The last leg of the winner takes what these leave.
constexpr double kPathsShare = 0.4;
constexpr double kExactShare = 0.04;
constexpr double kJudgeShare = 0.012;
constexpr double kPlayOffShare = 0.04;
constexpr double kAllRowsShare = 0.08;

constexpr size_t kMostLegs = 6;
constexpr double kUsualLegs = 5;
constexpr double kFewestSteps = 50;

using Move = std::function<void(TuningPath&)>;

double LikelihoodOfPath(const TuningPath& path) { return path.trial.likelihood.value(); }
bool IsDescended(const TuningPath& path) { return !path.trial.forest && path.trial.steps > 0; }
double PseudoLikelihoodOfPath(const TuningPath& path) { return path.trial.pseudo_likelihood; }

class Searcher {
 public:
  Searcher(const Context& context, const Observations& training, const Observations& validation,
           const FitOptions& options, Tuning& result, Rng rng)
      : context_(context),
        options_(options),
        result_(result),
        budget_(result.budget),
        stage_(context, "tuning", budget_),
        task_{context.Serial(), training, validation, stage_, options.l2},
        rows_(EffectiveRows(training)),
        rng_(rng),
        root_(task_, rng.Fork("root")) {}

  // `all_rows` is null unless the validation rows were taken from them.
  void Run(const Observations* all_rows) {
    Keep(Explore(root_, FirstMoves()));
    const double reserve =
        budget_ * (2 * kPlayOffShare + (all_rows != nullptr ? kAllRowsShare : 0));
    const std::optional<TuningPath> forest = Contender(true, 0.015);
    // Its figure may hold the 3% that a short annealing costs.
    const std::optional<TuningPath> descent = Contender(false, 0.045);
    if (forest) GrowForest(*forest, Left(reserve) * (descent ? 0.3 : 1));
    if (descent) Finish(Refined(*descent), reserve);
    const TuningPath winner = PlayOff();
    for (const std::string_view family : {"independent", "pairwise", "rbm", "vrbm"}) {
      const auto best = std::ranges::find(
          judged_, family, [](const TuningPath& path) { return path.trial.family(); });
      if (best == judged_.end()) continue;
      if (family == winner.trial.family()) result_.best = result_.finalists.size();
      result_.finalists.push_back({best->trial, best->machine(), best->inherited + best->spent});
    }
    if (all_rows != nullptr) LearnFromAll(winner, *all_rows);
  }

 private:
  bool edges_allowed() const { return options_.select != "none" && task_.training.columns() > 1; }
  // The largest of a variable's chance errors grows so.
  double UsualThreshold() const {
    return std::sqrt(std::log(static_cast<double>(task_.training.columns()) + 2));
  }
  double Left(double reserve) const { return std::max(0.0, budget_ - reserve - result_.spent); }
  static size_t Steps(double seconds, double each) {
    return static_cast<size_t>(std::clamp(seconds / each, kFewestSteps, 1e9));
  }

  // Each move takes its own branch of `from`.
  std::vector<TuningPath> Explore(const TuningPath& from, const std::vector<Move>& moves) {
    std::vector<TuningPath> paths;
    for (size_t k = 0; k < moves.size(); ++k) paths.push_back(from.Branch(Rng(rng_())));
    context_.ForEach(moves.size(), [&](size_t k) { moves[k](paths[k]); });
    for (const TuningPath& path : paths) {
      result_.spent += path.spent;
      result_.trials.insert(result_.trials.end(), path.tried.begin(), path.tried.end());
    }
    return paths;
  }

  void Keep(std::vector<TuningPath> paths) {
    for (TuningPath& path : paths) {
      if (path.trial.likelihood) judged_.push_back(std::move(path));
    }
  }

  // The best forest, or the best of the others, unless it is so far behind the best of all.
  std::optional<TuningPath> Contender(bool forest, double behind) const {
    double bar = LikelihoodOfPath(*std::ranges::max_element(judged_, {}, LikelihoodOfPath));
    bar -= behind * std::abs(bar);
    std::optional<TuningPath> best;
    for (const TuningPath& path : judged_) {
      if ((forest ? !path.trial.forest : !IsDescended(path)) || LikelihoodOfPath(path) < bar)
        continue;
      best = path;
      bar = LikelihoodOfPath(path);
    }
    return best;
  }

  // The costliest first, so that threads end together.
  std::vector<TuningTrial> Shapes(size_t most_hidden) const {
    const double l2 = options_.l2.value_or(60 / rows_);
    std::vector<TuningTrial> shapes;
    for (const size_t hidden : {most_hidden, most_hidden / 4}) {
      if (hidden != most_hidden && (options_.hidden > 0 || hidden < 2)) break;
      if (edges_allowed())
        shapes.push_back({.hidden = hidden, .l2 = l2, .edge_threshold = UsualThreshold()});
      if (!edges_allowed() || hidden == most_hidden) shapes.push_back({.hidden = hidden, .l2 = l2});
    }
    if (edges_allowed() && options_.hidden == 0)
      shapes.push_back({.l2 = options_.l2.value_or(0), .edge_threshold = 2 * UsualThreshold()});
    return shapes;
  }

  // Every path gets legs of as many steps.
  size_t StepsOfLeg(const std::vector<TuningTrial>& shapes) const {
    const size_t n = task_.training.columns();
    double seconds = 0;
    for (const TuningTrial& shape : shapes) {
      const size_t edges = shape.edge_threshold > 0 ? std::min(8 * n, n * (n - 1) / 2) : 0;
      seconds += root_.descent.StepSeconds(shape.hidden, edges);
    }
    return Steps(kPathsShare * budget_ / kUsualLegs, seconds);
  }

  // As many as the table can use, and as the budget can train.
  size_t MostHidden() const {
    if (options_.hidden > 0) return options_.hidden;
    const double useful = std::min(8 * static_cast<double>(task_.training.columns()), rows_ / 4);
    const auto untrained = [&](size_t units) {
      return units > 32 && StepsOfLeg(Shapes(units)) < (units > 128 ? 1400 : 600);
    };
    size_t hidden = 512;
    while (hidden > 8 && (static_cast<double>(hidden) > useful || untrained(hidden))) hidden /= 2;
    return hidden;
  }

  std::vector<Move> FirstMoves() {
    const std::vector<TuningTrial> shapes = Shapes(MostHidden());
    steps_ = StepsOfLeg(shapes);
    std::vector<Move> moves;
    for (const TuningTrial& shape : shapes) {
      moves.emplace_back([this, shape](TuningPath& path) {
        path.trial = shape;
        path.Relax(kMostLegs, steps_);
        path.Judge(kJudgeShare * budget_);
      });
    }
    if (options_.hidden > 0) return moves;
    moves.emplace_back([this](TuningPath& path) { path.Judge(kJudgeShare * budget_); });
    if (!edges_allowed()) return moves;
    for (const double share : {kExactShare, 0.0}) {
      if (share == 0 && options_.l2) break;  // The forest alone knows no penalty.
      moves.emplace_back([this, share](TuningPath& path) {
        path.PlantForest();
        if (share > 0) path.tried.clear();  // The other path reports it.
        path.trial.l2 = share > 0 ? options_.l2.value_or(0.1 / rows_) : 0;
        if (share == 0 || FitWithin(share * budget_, 100, path)) path.Judge(kJudgeShare * budget_);
      });
    }
    return moves;
  }

  // With as many hidden units as leave time for `steps`.
  static bool FitWithin(double seconds, size_t steps, TuningPath& path) {
    constexpr size_t kMostExactUnits = 10;
    const size_t least = std::max<size_t>(path.trial.hidden, 1);
    for (size_t& hidden = path.trial.hidden = kMostExactUnits; hidden >= least; --hidden) {
      const double each = path.ExactStepSeconds(hidden);
      if (each * static_cast<double>(steps) <= seconds &&
          path.FitExactly(std::min(Steps(seconds, each), 4 * steps)))
        return true;
    }
    return false;
  }

  void GrowForest(const TuningPath& leader, double all_seconds) {
    const std::vector<double> penalties = options_.l2
                                              ? std::vector{*options_.l2}
                                              : std::vector{0.02 / rows_, 0.15 / rows_, 1 / rows_};
    const double seconds = all_seconds / static_cast<double>(penalties.size());
    std::vector<Move> moves;
    for (const double l2 : penalties) {
      moves.emplace_back([=, this](TuningPath& path) {
        path.trial.l2 = l2;
        path.trial.likelihood.reset();
        if (FitWithin(seconds, 200, path)) path.Judge(kJudgeShare * budget_);
      });
    }
    Keep(Explore(leader, moves));
  }

  // One leg each at the same settings and at their neighbours.
  TuningPath Refined(const TuningPath& leader) {
    std::vector<std::pair<double, double>> factors = {{1, 1}};
    for (const double way : {1, -1}) {
      if (leader.trial.hidden > 0 && !options_.l2) factors.emplace_back(std::pow(1.7, way), 1);
      if (leader.trial.edge_threshold > 0) factors.emplace_back(1, std::pow(1.4, way));
    }
    std::vector<Move> moves;
    for (const std::pair<double, double>& factor : factors) {
      moves.emplace_back([this, factor](TuningPath& path) {
        path.trial.l2 *= factor.first;
        path.trial.edge_threshold *= factor.second;
        path.Rewire(3);
        path.Descend(steps_);
      });
    }
    return std::ranges::max(Explore(leader, moves), {}, PseudoLikelihoodOfPath);
  }

  // Ever smaller steps, which weigh the modes ever better. A leg that overfits is judged, but not
  // continued.
  void Finish(TuningPath path, double reserve) {
    const std::vector<std::pair<double, double>> paces = {{1, 0.1}, {0.3, 0.03}, {0.08, 0.005}};
    for (size_t leg = 0; leg < paces.size(); ++leg) {
      const double seconds =
          Left(reserve) / static_cast<double>(paces.size() - leg) - kJudgeShare * budget_;
      const double before = path.trial.pseudo_likelihood;
      const Move move = [&](TuningPath& next) {
        next.Rewire(leg == 0 ? 3 : 0);
        next.Descend(Steps(seconds, next.descent.StepSeconds()), paces[leg].first,
                     paces[leg].second);
        next.Judge(kJudgeShare * budget_);
      };
      TuningPath next = std::move(Explore(path, {move})[0]);
      judged_.push_back(next);
      if (next.trial.pseudo_likelihood > before) path = std::move(next);
    }
  }

  // The best of several noisy figures is too good, so the best two are found again, more precisely.
  // It leaves the candidates in order.
  TuningPath PlayOff() {
    std::ranges::stable_sort(judged_, std::greater(), LikelihoodOfPath);
    std::vector<size_t> rivals;
    std::vector<Move> moves;
    for (size_t k = 0; k < judged_.size() && rivals.size() < 2; ++k) {
      if (!IsDescended(judged_[k])) continue;
      rivals.push_back(k);
      moves.emplace_back([this, k](TuningPath& path) {
        path = judged_[k].Branch(rng_.Fork(k));
        path.Judge(kPlayOffShare * budget_);
        path.tried.clear();
      });
    }
    for (size_t k = 0; TuningPath & path : Explore(root_, moves)) {
      Restate(path.trial, result_.trials);
      judged_[rivals[k++]] = std::move(path);
    }
    std::ranges::stable_sort(judged_, std::greater(), LikelihoodOfPath);
    return judged_[0];
  }

  // The prior stays as it is, so the penalty falls with the number of rows.
  void LearnFromAll(const TuningPath& winner, const Observations& all_rows) {
    const TuningTask task{task_.context, all_rows, task_.validation, stage_, options_.l2};
    TuningPath path(task, rng_.Fork("all rows"));
    path.trial = winner.trial;
    if (!options_.l2) path.trial.l2 *= rows_ / EffectiveRows(all_rows);
    const double seconds = kAllRowsShare * budget_;
    if (winner.trial.forest && winner.trial.hidden == 0) {
      path.PlantForest();
    } else if (winner.trial.steps > 0) {
      path.descent.model() = winner.descent.model();
      if (!winner.trial.forest) {
        const size_t steps = Steps(seconds, path.descent.StepSeconds());
        path.Descend(std::min(steps, winner.trial.steps), 0.3, 0.005);
      } else if (!path.FitExactly(Steps(seconds, path.ExactStepSeconds(path.trial.hidden)))) {
        return;
      }
    }
    result_.spent += path.spent;
    TuningFinalist& best = result_.finalists[result_.best];
    best.machine = path.machine();
    best.trial.l2 = path.trial.l2;
    best.trial.edges = path.trial.edges;
  }

  const Context& context_;
  const FitOptions& options_;
  Tuning& result_;
  double budget_;
  Stage stage_;
  TuningTask task_;
  double rows_;
  Rng rng_;
  TuningPath root_;
  size_t steps_ = 0;  // Of a leg.
  std::vector<TuningPath> judged_;
};

}  // namespace

double UsualBudget(size_t rows, size_t columns) {
  return std::clamp(0.12 * std::sqrt(static_cast<double>(rows * columns)), 1.0, 600.0);
}

Tuning Search(const Context& context, const Observations& data, const FitOptions& options,
              Rng rng) {
  constexpr size_t kFewestRows = 10;
  constexpr size_t kEnoughHeldOut = 5000;
  if (options.select != "none") {
    RequireMemory(16 * Square(static_cast<double>(data.columns())), "a search over edges",
                  {{"select", "none"}, {"columns", "", "for fewer variables"}});
  }
  Tuning result{.budget = options.budget.value_or(UsualBudget(data.rows(), data.columns())),
                .held_out = !options.validation};
  if (options.validation) {
    result.validation_rows = options.validation->rows();
    Searcher(context, data, *options.validation, options, result, rng).Run(nullptr);
    return result;
  }
  if (data.rows() < kFewestRows) {
    throw InputError(
        Diagnostic{.code = "too-few-rows",
                   .option = "tune",
                   .message = fmt::format("needs {} rows to hold some out, and there are {}",
                                          kFewestRows, data.rows()),
                   .remedies = {{"validation", "", "to give other rows"}}});
  }
  const size_t folds =
      std::min(std::max<size_t>(5, data.rows() / kEnoughHeldOut), Clusters(data).size());
  const ObservedFold fold = HoldOut(data, 0, folds, rng.Fork("held out"));
  result.validation_rows = fold.held_out.rows();
  Searcher(context, fold.training, fold.held_out, options, result, rng).Run(&data);
  return result;
}

}  // namespace boltzlab
