#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/base/text.h"
#include "core/io/value.h"
#include "experiments/harness/timing.h"
#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab::likelihood {
namespace {

// Of the tasks whose names start so.
double CpuSecondsOf(const Table& timing, const std::string& prefix) {
  double seconds = 0;
  for (size_t r = 0; r < timing.size(); ++r) {
    if (timing.Text(r, "task").starts_with(prefix)) seconds += TaskCpuSeconds(timing, r);
  }
  return seconds;
}

std::string Digits(const Table& rows, size_t r, const char* column, int digits = 3) {
  return fmt::format("{:.{}f}", rows.Number(r, column), digits);
}

std::string YesOrNo(const Table& rows, size_t r, const char* column) {
  return rows.Number(r, column) != 0 ? "yes" : "no";
}

double LeastFlattering(const Table& rows, size_t r) {
  const Cell& raise = rows.At(r, "loglik_raise");
  return std::min(rows.Number(r, "loglik"), raise.is_number() ? raise.number() : 0);
}

Grid ChosenModels(const Results& results) {
  const Table rows = results.tables.at("likelihood").Where({{"chosen", true}});
  Grid grid{{"Set", "Model", "Test", "Error over rows", "Converged", "RAISE", "Published",
             "Lead (%)", "CPU (s)"}};
  for (size_t r = 0; r < rows.size(); ++r) {
    const std::string name = rows.Text(r, "data");
    const std::optional<double> published = SetNamed(name).published;
    const double test = LeastFlattering(rows, r);
    grid.rows.push_back(
        {name, rows.Text(r, "family"), Digits(rows, r, "loglik"), Digits(rows, r, "rows_se"),
         YesOrNo(rows, r, "converged"),
         rows.At(r, "loglik_raise").is_number()
             ? Digits(rows, r, "loglik_raise") + " ± " + Digits(rows, r, "raise_se")
             : "",
         published ? fmt::format("{:.2f}", *published) : "",
         published ? fmt::format("{:+.1f}", 100 * (1 - test / *published)) : "",
         fmt::format("{:.0f}", CpuSecondsOf(results.timing, "likelihood/" + name + "/"))});
  }
  return grid;
}

Grid EveryModel(const Results& results) {
  const Table& rows = results.tables.at("likelihood");
  Grid grid{{"Set", "Model", "Hidden", "Edges", "Validation", "Forward", "Reverse",
             "Error over rows", "Converged", "Fit (nominal s)", "Score (CPU s)"}};
  for (size_t r = 0; r < rows.size(); ++r) {
    const std::string name = rows.Text(r, "data");
    const std::string family = rows.Text(r, "family");
    const std::string task = fmt::format("likelihood/{}/score/{}", name, family);
    grid.rows.push_back({name, family, rows.Text(r, "hidden"), rows.Text(r, "edges"),
                         Digits(rows, r, "loglik_validation"), Digits(rows, r, "loglik_forward"),
                         Digits(rows, r, "loglik_reverse"), Digits(rows, r, "rows_se"),
                         YesOrNo(rows, r, "converged"), Digits(rows, r, "nominal_s", 1),
                         fmt::format("{:.1f}", CpuSecondsOf(results.timing, task))});
  }
  return grid;
}

}  // namespace

Standing StandingOf(const Table& rows) {
  const Table chosen = rows.Where({{"chosen", true}});
  Standing standing;
  for (size_t r = 0; r < chosen.size(); ++r) {
    const std::string name = chosen.Text(r, "data");
    const KnownSet set = SetNamed(name);
    if (!set.published || !set.comparable) continue;
    const double lead = LeastFlattering(chosen, r) - *set.published;
    ++standing.sets;
    standing.ahead += lead > 0 ? 1 : 0;
    standing.clearly_ahead +=
        lead > 2 * chosen.Number(r, "rows_se") && chosen.Number(r, "converged") != 0 ? 1 : 0;
    standing.far_behind += lead < 0.02 * *set.published ? 1 : 0;
  }
  return standing;
}

std::vector<Block> Headline(const Results& results) {
  const Table& rows = results.tables.at("likelihood");
  const Standing standing = StandingOf(rows);
  std::string text =
      fmt::format("Machines were tuned on {}.", Count(rows.Distinct("data").size(), "data set"));
  if (standing.sets > 0) {
    text += fmt::format(
        " Of {} with a published figure, the model chosen on validation rows is ahead on {}, by "
        "its least flattering estimate, and more than 2% behind on {}. Of the leads, {} are "
        "converged and above two errors over the rows.",
        standing.sets, standing.ahead, standing.far_behind, standing.clearly_ahead);
  }
  const Table& absent = results.tables.at("likelihood_absent");
  std::vector<std::string> names;
  for (size_t r = 0; r < absent.size(); ++r)
    names.push_back(fmt::format("{} ({})", absent.Text(r, "data"), absent.Text(r, "reason")));
  if (!names.empty()) text += fmt::format(" Left out: {}.", Join(names, ", "));
  return {Paragraph{text}};
}

Section ReportSection(const Results& results) {
  Section section{"likelihood", "How well the tuned machines predict", Headline(results)};
  if (results.tables.at("likelihood").empty()) return section;
  section.blocks.insert(
      section.blocks.end(),
      {Paragraph{
           "Figures are mean log-likelihoods in nats a row. Test is the lower of those from "
           "the forward and the reverse estimate of ln Z, and neither is a bound. Where they have "
           "not converged, RAISE is the mean of reverse runs from 64 test rows, which errs low. A "
           "published figure is the best that we could read, and may not be the record; "
           "that of MNIST is not counted. CPU is the time of all models of the set."},
       ChosenModels(results),
       Paragraph{"The best model of each family. The deep machine is one fit: the best RBM with "
                 "a small second layer. Where annealing has not converged, the reverse "
                 "figure may be that of a single run, and far too low."},
       EveryModel(results)});
  return section;
}

}  // namespace boltzlab::likelihood
