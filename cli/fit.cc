#include <algorithm>
#include <memory>

#include "cli/session.h"
#include "core/analyze/centrality.h"
#include "core/base/check.h"
#include "core/io/export.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

constexpr uint64_t kUsualResamples = 200;

// Gives the fit the resamples that its outputs need, and refuses before a long read those outputs
// that it cannot have. Returns the names of the bootstrap's tables that are wanted.
std::vector<std::string> PlanOutputs(Session& session) {
  std::vector<std::string> tables;
  for (const char* name : {"pairs", "centrality", "differences", "draws"}) {
    if (!session.files[name].empty()) tables.emplace_back(name);
  }
  const std::vector<std::string> pages = session.WantedPages();
  const auto has = [&](const char* page) { return std::ranges::count(pages, page) > 0; };
  const bool differences = has("edge-differences") || has("strength-differences");
  const bool needed = differences || !tables.empty();
  const bool shown = has("report") || has("edges") || has("centrality");
  FitOptions& fit = session.request.fit;
  if (needed || has("centrality") || !session.inputs["communities"].empty()) RefuseTuning(fit);
  const bool exported =
      !(session.files["edges"] + session.files["graphml"] + session.files["spins"]).empty();
  if (exported || shown || has("network")) fit = ForNetwork(fit);
  fit.bootstrap = session.bootstrap.value_or(needed || (shown && !fit.tune) ? kUsualResamples : 0);
  if (needed && fit.bootstrap == 0) {
    throw InputError(
        "--pairs, --centrality, --differences, --draws and the figures of differences need a "
        "--bootstrap above 0");
  }
  if (differences || has("centrality") ||
      !(session.files["centrality"] + session.files["differences"]).empty())
    RequireNetwork(0, HiddenUnitsOf(fit), {});
  return tables;
}

void WriteFit(Session& session) {
  services::Request& request = session.request;
  request.parts = PlanOutputs(session);
  request.model = std::make_shared<services::Fitted>(std::move(session.Run().models[0]));
  const NamedModel& model = request.named_model();
  session.Print(ToJson(model));
  session.Write("edges", [&] { return EdgesAsCsv(model); });
  session.Write("graphml", [&] { return ToGraphMl(model); });
  session.Write("spins", [&] { return SpinsAsCsv(model); });
  if (!request.parts.empty()) {
    for (const NamedValue& table : session.Run("resampled").values)
      session.Write(table.name, [&] { return ToCsv(std::get<ResultTable>(table.value)); });
  }
  request.parts = session.WantedPages();
  session.Run("draw");
}

}  // namespace

Command FitCommand(Session& session) {
  std::map<std::string, std::string>& files = session.files;
  return session.Complete(
      {"fit",
       "Fits a Boltzmann machine to a binary table",
       {"boltzlab fit data.csv -o model.json",
        "boltzlab fit ratings.csv --threshold 3 -o model.json --report report.html",
        "boltzlab fit data.csv -o model.json --select l1-ebic --bootstrap 500 --edges edges.csv",
        "boltzlab fit data.csv -o rbm.json --hidden 20",
        "boltzlab fit train.csv -o best.json --tune --validation valid.csv"},
       {{"output", &files["output"], "The model file to write"},
        {"edges", &files["edges"], "Write the edge list as CSV"},
        {"graphml", &files["graphml"], "Write the network as GraphML"},
        {"spins", &files["spins"], "Write the parameters in -1/+1 coding, as CSV"},
        {"pairs", &files["pairs"], "Write an interval for every pair, edge or not, as CSV"},
        {"centrality", &files["centrality"], "Write the centralities' intervals as CSV"},
        {"differences", &files["differences"],
         "Write tests between edges, and between variables' centralities, as CSV"},
        {"draws", &files["draws"], "Write the edges of every resample as CSV"},
        {"bootstrap", &session.bootstrap,
         fmt::format(
             "Resamples for the intervals (default: {} if an output needs them, and else 0)",
             kUsualResamples)}},
       {"output"}},
      WriteFit);
}

}  // namespace boltzlab
