#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/base/text.h"
#include "core/io/value.h"
#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab::likelihood {
namespace {

// Of the tasks whose names start so.
double CpuSecondsOf(const Table& timing, const std::string& prefix) {
  double seconds = 0;
  for (size_t r = 0; r < timing.size(); ++r) {
    if (timing.Text(r, "task").starts_with(prefix)) seconds += timing.Number(r, "first_cpu_s");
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

std::optional<double> PublishedIn(const Table& rows, size_t r) {
  const Cell& published = rows.At(r, "published");
  return published.is_number() ? std::optional(published.number()) : std::nullopt;
}

// The sets that were not found come last, under one reason.
std::string LeftOut(const Table& absent) {
  std::vector<std::string> faulty;
  std::vector<std::string> missing;
  for (size_t r = 0; r < absent.size(); ++r) {
    const std::string name = absent.Text(r, "data");
    const std::string reason = absent.Text(r, "reason");
    if (reason == "not found") {
      missing.push_back(name);
    } else {
      faulty.push_back(fmt::format("{} ({})", name, reason));
    }
  }
  return (faulty.empty() ? "" : fmt::format(" Left out: {}.", Join(faulty, ", "))) +
         (missing.empty() ? "" : fmt::format(" Not found: {}.", Join(missing, ", ")));
}

Grid ChosenModels(const Results& results) {
  const Table rows = results.tables.at("likelihood").Where({{"chosen", true}});
  Grid grid{{"Set", "Model", "Test", "Error over rows", "Converged", "RAISE", "Published",
             "Lead (%)", "CPU (s)"}};
  for (size_t r = 0; r < rows.size(); ++r) {
    const std::string name = rows.Text(r, "data");
    const std::optional<double> published = PublishedIn(rows, r);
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
  constexpr double kRounding = 0.005;  // Of a published figure.
  const Table chosen = rows.Where({{"chosen", true}});
  Standing standing;
  for (size_t r = 0; r < chosen.size(); ++r) {
    const std::optional<double> published = PublishedIn(chosen, r);
    if (!published || !SetNamed(chosen.Text(r, "data")).comparable) continue;
    const double lead = LeastFlattering(chosen, r) - *published;
    ++standing.sets;
    standing.ahead += lead > kRounding ? 1 : 0;
    standing.clearly_ahead +=
        lead > 2 * chosen.Number(r, "rows_se") && chosen.Number(r, "converged") != 0 ? 1 : 0;
    standing.far_behind += lead < 0.02 * *published ? 1 : 0;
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
        " Of {} with a published figure, the model chosen on held-out rows is ahead on {}, by "
        "its least flattering estimate and beyond that figure's rounding, and more than 2% behind "
        "on {}. "
        "On {} the lead is converged and above two errors over the rows. The tuning budget was set "
        "with test scores known, so these counts may flatter the models.",
        standing.sets, standing.ahead, standing.far_behind, standing.clearly_ahead);
  }
  return {Paragraph{text + LeftOut(results.tables.at("likelihood_absent"))}};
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
           "published figure is the best that we could read in Peharz et al. (2019), Di Mauro et "
           "al. (2021), Geh (2022), Selvam et al. (2023) and Watson et al. (2023), and may not be "
           "the record. It is "
           "shown only for a test file of the published size, and that of MNIST is not counted. "
           "The "
           "search holds out a part of the training and validation rows, and the chosen model then "
           "learns from all of both, which a published model may not have. CPU is the "
           "time of all models of the set."},
       ChosenModels(results),
       Paragraph{"The best model of each family. One that lost an early round has had little "
                 "training. The deep machine is the leading one with "
                 "a small second layer. Where annealing has not converged, the reverse "
                 "figure may be that of a single run, and far too low."},
       EveryModel(results)});
  return section;
}

}  // namespace boltzlab::likelihood
