// The commands that print a model's answers for rows.
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "cli/session.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/records.h"
#include "report/training_pictures.h"

namespace boltzlab {
namespace {

constexpr size_t kCellsAtOnce = size_t{1} << 20;

void PrintScores(Session& session) {
  const services::Result result = session.Run();
  const auto& scores = Member<AnyList>(result.values, "scores");
  if (session.json) return session.Print(ToJsonLine(scores.size() > 1 ? scores : scores[0]));
  for (bool first = true; const AnyValue& score : scores) {
    const auto& record = std::get<AnyRecord>(score);
    if (session.request.by_row) {
      ResultTable rows = Member<ResultTable>(record, "by_row");
      if (scores.size() > 1) {
        rows.insert(rows.begin(),
                    {"file", std::vector(RowsOf(rows), Member<std::string>(record, "file"))});
      }
      session.Print(ToCsv(rows, first));
    } else {
      session.Print((first ? "" : "\n") + ToLines(record));
    }
    first = false;
  }
}

// Formatting takes longer than an exact answer does, so the threads share it.
void PrintProbabilities(Session& session) {
  constexpr size_t kPieces = 64;
  constexpr size_t kCellsInPiece = kCellsAtOnce / kPieces;
  const services::Result result = session.Run();
  std::vector<std::string> names = Member<std::vector<std::string>>(result.values, "columns");
  std::ranges::transform(names, names.begin(), CsvCell);
  session.Print(Join(names, ",") + "\n");
  const auto& values = Member<std::vector<double>>(result.values, "values");
  std::vector<std::string> pieces(kPieces);
  for (size_t first = 0; first < values.size(); first += kCellsAtOnce) {
    session.context().ForEach(kPieces, [&](size_t p) {
      pieces[p].clear();
      std::array<char, 32> cell{};
      const size_t end = std::min(values.size(), first + (p + 1) * kCellsInPiece);
      for (size_t k = first + p * kCellsInPiece; k < end; ++k) {
        char* last = fmt::format_to(cell.data(), FMT_COMPILE("{}"), values[k]);
        *last = (k + 1) % names.size() == 0 ? '\n' : ',';
        pieces[p].append(cell.data(), last + 1 - cell.data());
      }
    });
    for (const std::string& piece : pieces) session.Print(piece);
  }
}

// Starts each record with its draw, and with its row's number, which counts on from `first`.
std::string WithDrawAndRow(std::string_view csv, size_t draw, size_t first) {
  std::string numbered;
  bool quoted = false;
  for (size_t start = 0, k = 0; k < csv.size(); ++k) {
    if (csv[k] == '"') quoted = !quoted;
    if (csv[k] != '\n' || quoted) continue;
    numbered += fmt::format("{},{},{}", draw, ++first, csv.substr(start, k + 1 - start));
    start = k + 1;
  }
  return numbered;
}

// The rows from `begin` to `end`, a block at a time. With a `draw`, they have the long form.
void PrintRows(Session& session, const Observations& rows, size_t begin, size_t end,
               std::optional<size_t> draw) {
  const services::Request& request = session.request;
  const size_t step = DivideUp(kCellsAtOnce, rows.columns());
  for (size_t first = begin; first < end; first += step) {
    std::vector<size_t> some(std::min(step, end - first));
    std::iota(some.begin(), some.end(), first);
    const std::string csv =
        CsvRows(request.named_model().variables, rows.Rows(some), request.labels);
    session.Print(draw ? WithDrawAndRow(csv, *draw, first - begin) : csv);
  }
}

void PrintImputations(Session& session) {
  const Observations filled{session.Run().rows};
  const Observations& given = *session.request.cells();
  const bool long_form = session.request.draws || session.include;
  session.Print((long_form ? ".imp,.id," : "") + CsvHeader(session.request.tables[0]->variables));
  if (session.include) PrintRows(session, given, 0, given.rows(), 0);
  for (size_t draw = 1; draw <= session.request.draws.value_or(1); ++draw) {
    PrintRows(session, filled, (draw - 1) * given.rows(), draw * given.rows(),
              long_form ? std::optional(draw) : std::nullopt);
  }
}

void PrintSamples(Session& session) {
  session.Load();
  // The header waits until nothing can be refused.
  std::string header = CsvHeader(session.request.named_model().variables);
  session.request.take_rows = [&](const BitMatrix& rows) {
    session.Print(std::exchange(header, {}));
    PrintRows(session, {rows}, 0, rows.rows(), std::nullopt);
    if (!session.request.shown)
      session.request.shown = rows.Rows(0, std::min(rows.rows(), kMostImages));
  };
  session.Run();
  session.Print(header);
  session.request.parts = session.WantedPages();
  if (!session.request.parts.empty()) session.Run("draw");
}

}  // namespace

std::vector<Command> QueryCommands(Session& session) {
  return {
      session.Complete(
          {"score",
           "The mean log-likelihood of rows under a model, in nats a row",
           {"boltzlab score model.json train.csv test.csv",
            "boltzlab score model.json samples.csv --coded --json",
            "boltzlab score model.json test.csv --rows -o rows.csv"},
           {{"json", &session.json, "Print one JSON object, or a list with one for each table"}}},
          PrintScores),
      session.Complete({"sample",
                        "Draws rows from a model, as CSV",
                        {"boltzlab sample model.json -n 1000 --seed 7 > samples.csv",
                         "boltzlab sample model.json -n 1000 --given smoker=yes --given cough=1"},
                        {},
                        {"n"}},
                       PrintSamples),
      session.Complete({"predict",
                        "The probability that each cell is 1, given the rest of its row, as CSV",
                        {"boltzlab predict model.json data.csv -o probabilities.csv",
                         "boltzlab predict model.json new.csv --target relapse"}},
                       PrintProbabilities),
      session.Complete(
          {"impute",
           "Draws the missing cells of each row, given its known ones, as CSV",
           {"boltzlab impute model.json data.csv --labels -o filled.csv",
            "boltzlab impute model.json data.csv --draws 20 --include -o long.csv"},
           {{"include", &session.include,
             "Start with the incomplete table, for as.mids(). With this or --draws, "
             "the columns .imp and .id number the tables and their rows, as in mice"}}},
          PrintImputations),
      session.Complete({"transform",
                        "The probability that each hidden unit is 1, given a row's cells, as CSV",
                        {"boltzlab transform rbm.json data.csv -o features.csv"}},
                       PrintProbabilities)};
}

}  // namespace boltzlab
