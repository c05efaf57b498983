#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/console.h"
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
  if ((exported || shown || has("network") || has("weights")) && session.inputs["init"].empty())
    fit = ForNetwork(fit);
  fit.curve = has("curve") || !session.files["curve"].empty();
  fit.keep_when_stopped = true;
  if (session.partial &&
      (needed || fit.curve || session.request.max_seconds || !session.inputs["validation"].empty()))
    throw InputError(
        "--partial makes one pass, with no curve, limit on time, validation or resamples");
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

// The outputs that repeat the fit.
void WriteAnalyses(Session& session) {
  if (!session.request.parts.empty()) {
    for (const NamedValue& table : session.Run("resampled").values)
      session.Write(table.name, [&] { return ToCsv(std::get<ResultTable>(table.value)); });
  }
  session.request.parts = session.WantedPages();
  session.Run("draw");
}

void WriteFit(Session& session) {
  services::Request& request = session.request;
  request.parts = PlanOutputs(session);
  session.Load();
  Session::CatchInterrupts();
  const auto fitted = std::make_shared<services::Fitted>(
      std::move(session.Run(session.partial ? "partial_fit" : "fit").models[0]));
  request.model = fitted;
  const NamedModel& model = request.named_model();
  // The signal may mean that the command was a mistake. A model that it continues is only bettered.
  std::error_code absent;
  if (Session::interrupted() &&
      !std::filesystem::equivalent(session.inputs["init"], session.files["output"], absent))
    session.SpareEarlierFiles();
  session.Print(ToJson(model));
  session.Write("edges", [&] { return EdgesAsCsv(model); });
  session.Write("graphml", [&] { return ToGraphMl(model); });
  session.Write("spins", [&] { return SpinsAsCsv(model); });
  session.Write("curve", [&] { return ToCsv(fitted->fit.curve); });
  try {
    session.context().CheckInterrupt();
    WriteAnalyses(session);
  } catch (const Interrupted&) {
    if (request.parts.empty() && session.WantedPages().empty()) return;
    Notice("stopped early, so what needs resamples or held-out rows is left out of the outputs");
    *fitted = {{fitted->fit}, fitted->data, fitted->options, fitted->communities};
    fitted->fit.unfinished = true;
    request.parts.clear();
    session.IgnoreStop();
    WriteAnalyses(session);
  }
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
        "boltzlab fit data.csv -o better.json --init rbm.json --max-seconds 60 --curve curve.csv",
        "boltzlab fit train.csv -o best.json --tune --validation valid.csv"},
       {{"output", &files["output"], "The model file to write"},
        {"init", &session.inputs["init"],
         "Go on from this model, with its variables, units and edges"},
        {"partial", &session.partial,
         "Make one pass over the rows and no check, as for a batch of a stream"},
        {"curve", &files["curve"], "Write the training and validation likelihood by step, as CSV"},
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
