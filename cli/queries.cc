// The commands that print a model's answers for rows.
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "cli/session.h"
#include "core/base/check.h"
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

// Replaces each record of `csv`, without its line end, by what `edit` makes of it.
std::string EditRecords(std::string_view csv,
                        const std::function<std::string(std::string_view)>& edit) {
  std::string edited;
  bool quoted = false;
  for (size_t start = 0, k = 0; k < csv.size(); ++k) {
    if (csv[k] == '"') quoted = !quoted;
    if (csv[k] != '\n' || quoted) continue;
    edited += edit(csv.substr(start, k - start)) + '\n';
    start = k + 1;
  }
  return edited;
}

// The rows from `begin` to `end`, a block at a time. With a `draw`, they have the long form.
void PrintRows(Session& session, const Observations& rows, size_t begin, size_t end,
               std::optional<size_t> draw) {
  const services::Request& request = session.request;
  const size_t step = DivideUp(kCellsAtOnce, request.named_model().variables.size());
  for (size_t first = begin; first < end; first += step) {
    std::vector<size_t> some(std::min(step, end - first));
    std::iota(some.begin(), some.end(), first);
    const std::string csv =
        CsvRows(request.named_model().variables, rows.Rows(some), request.labels);
    size_t row = first - begin;
    const auto numbered = [&](std::string_view record) {
      return fmt::format("{},{},{}", draw.value_or(0), ++row, record);
    };
    session.Print(draw ? EditRecords(csv, numbered) : csv);
  }
}

// States of the variables, with any `more` columns after them. A variable keeps its name.
void PrintStates(Session& session, const BitMatrix& states, ResultTable more, bool header) {
  const std::vector<Variable>& variables = session.request.named_model().variables;
  const std::string names = header ? CsvHeader(variables) : "";
  if (more.empty()) {
    session.Print(names);
    return PrintRows(session, {states}, 0, states.rows(), std::nullopt);
  }
  for (ResultColumn& column : more) {
    while (std::ranges::count(variables, column.name, &Variable::name) > 0) column.name += '_';
  }
  const std::vector<std::string> ends = Split(ToCsv(more, header), '\n');
  auto end = ends.begin();
  session.Print(
      EditRecords(names + CsvRows(variables, {states}, session.request.labels),
                  [&](std::string_view record) { return std::string(record) + ',' + *end++; }));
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
  if (!session.count && session.inputs["data"].empty())
    throw InputError("-n is required (see --help)");
  session.request.n = session.count.value_or(0);
  bool header = true;  // It waits until nothing can be refused.
  const auto print = [&](const BitMatrix& rows, const std::vector<double>& energies) {
    PrintStates(session, rows,
                session.request.energy ? ResultTable{{"energy", energies}} : ResultTable(),
                std::exchange(header, false));
    if (!session.request.shown && rows.rows() > 0)
      session.request.shown = rows.Rows(0, std::min(rows.rows(), kMostImages));
  };
  session.request.take_rows = print;
  session.Run();
  print({}, {});
  session.request.parts = session.WantedPages();
  if (!session.request.parts.empty()) session.Run("draw");
}

// In JSON, a state is a list of numbers.
void PrintMinima(Session& session) {
  services::Result result = session.Run();
  const ResultTable table = std::get<ResultTable>(result.values.back().value);
  if (!session.json)
    return PrintStates(session, result.rows, {table.begin() + 1, table.end()}, true);
  AnyList records(RowsOf(table), AnyRecord());
  for (const auto& [name, cells] : table) {
    for (size_t r = 0; r < records.size() && name != "exact"; ++r) {
      const auto* texts = std::get_if<std::vector<std::string>>(&cells);
      std::vector<uint8_t> bits;
      for (const char digit : texts != nullptr ? (*texts)[r] : "") bits.push_back(digit - '0');
      std::get<AnyRecord>(records[r])
          .push_back({name, texts != nullptr ? AnyValue(bits) : NumbersIn(table, name)[r]});
    }
  }
  result.values.back().value = records;
  result.values.push_back({"variables", NamesOf(session.request.named_model().variables)});
  session.Print(ToJsonLine(result.values));
}

void PrintConverted(Session& session) {
  session.request.file = session.files["output"];
  session.Print(Member<std::string>(session.Run().values, "text"));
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
      session.Complete(
          {"sample",
           "Draws rows from a model, as CSV",
           {"boltzlab sample model.json -n 1000 --seed 7 > samples.csv",
            "boltzlab sample model.json -n 1000 --given smoker=yes --given cough=1",
            "boltzlab sample spins.csv -n 100 --temperature 2.5 --energy",
            "boltzlab sample model.json --sweeps 10 --start data.csv"},
           {{"n", &session.count, "How many rows (default with --start: as many as it has)"},
            {"start", &session.inputs["data"], "A table whose rows start the chains of --sweeps"}}},
          PrintSamples),
      session.Complete(
          {"minimize",
           "A model's lowest states, or the local minima that the rows of DATA descend to",
           {"boltzlab minimize problem.qubo --json", "boltzlab minimize spins.csv -n 10 --labels",
            "boltzlab minimize model.json data.csv"},
           {{"json", &session.json, "Print one JSON object"}}},
          PrintMinima),
      session.Complete({"convert",
                        "Writes a model in another format, with the same energies",
                        {"boltzlab convert model.json -o model.uai",
                         "boltzlab convert problem.qubo --to spins"}},
                       PrintConverted),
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
