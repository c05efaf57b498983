// An .xlsx workbook: which of its sheets is meant, and that sheet as text.
#include <algorithm>
#include <charconv>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/io/formats.h"
#include "core/io/records.h"
#include "core/io/refusal.h"
#include "sheets/cell_reader.h"
#include "sheets/office_formats.h"
#include "sheets/xml_package.h"

namespace boltzlab {
namespace {

// Excel's own.
constexpr size_t kLastSheetRow = 1 << 20;
constexpr size_t kLastSheetColumn = 1 << 14;

// "book.xlsx, sheet 'Data', cell AB3".
std::string CellAddress(const std::string& source, Place place) {
  std::string letters;
  for (size_t rest = place.column; rest > 0; rest = (rest - 1) / 26) {
    letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % 26));
  }
  return fmt::format("{}, cell {}{}", source, letters, place.line);
}

// 28 for "AB3", and 0 if there is no address.
size_t ColumnInAddress(std::string_view address) {
  size_t column = 0;
  for (const char letter : address.substr(0, 4)) {
    if (letter >= 'A' && letter <= 'Z') column = 26 * column + (letter - 'A' + 1);
  }
  return column;
}

// A coordinate that the address lacks is 0.
Place PlaceInAddress(std::string_view address) {
  Place place{0, ColumnInAddress(address)};
  address.remove_prefix(std::min(address.find_first_of("0123456789"), address.size()));
  std::from_chars(address.begin(), address.end(), place.line);
  return place;
}

// The last cell of each merged range, by its first.
std::map<Place, Place> MergedRanges(const std::string& source, pugi::xml_node sheet) {
  std::map<Place, Place> ranges;
  for (const pugi::xml_node range : ChildNamed(sheet, "mergeCells")) {
    const std::string_view ends = range.attribute("ref").value();
    const size_t colon = ends.find(':');
    if (colon == std::string_view::npos) continue;
    const Place first = PlaceInAddress(ends.substr(0, colon));
    const Place last = PlaceInAddress(ends.substr(colon + 1));
    if (last.line < first.line || last.column < first.column || last.line > kLastSheetRow ||
        last.column > kLastSheetColumn) {
      throw InputError("{} is damaged: it merges the cells {}", source, Quote(ends));
    }
    ranges[first] = last;
  }
  return ranges;
}

// One sheet, and the rectangle in which its cells have something.
class Worksheet {
 public:
  Worksheet(std::string source, XmlPart part, const CellReader& reader)
      : source_(std::move(source)), part_(std::move(part)), reader_(&reader) {
    ForEachCell([&](Place place, pugi::xml_node cell) {
      first_ = {std::min(first_.line, place.line), std::min(first_.column, place.column)};
      last_ = {place.line, std::max(last_.column, place.column)};
      if (cells_in_row_[place.line]++ == 0 && cell.parent().attribute("hidden").as_bool())
        hidden_rows_.Add(place);
      if (IsErrorCell(cell)) errors_.Add(place);
      if (ChildNamed(cell, "f").empty()) return;
      formulas_.Add(place);
      if (LacksStoredValue(cell)) unstored_.Add(place);
      formulas_are_zero_ = formulas_are_zero_ && reader.TextOf(cell) == "0";
    });
    FindMergedValues();
  }

  bool empty() const { return last_.line == 0; }

  // `stale` is whether the workbook asks to be computed afresh when it is opened.
  LabelledTable Read(bool stale, const ReadOptions& options, const OfficeLimits& limits) const {
    const std::string csv = AsCsv(limits);
    Input rows = Input::FromBytes(source_, csv);
    const auto cell_name = [&](Place place, const std::string& column) {
      return CellAddress(source_, {place.line, place.column + first_.column - 1}) +
             (column.empty() ? "" : " (" + Quote(column) + ")");
    };
    LabelledTable table = ReadTextTable(
        rows, options, {.name = source_, .format = "a workbook", .cell_name = cell_name});
    // Each is about some cells, of which it names the first.
    const auto remark = [&](const Occurrences& cells, Diagnostic diagnostic) {
      diagnostic.place = CellAddress(source_, cells.first);
      if (cells.count > 0) table.data.diagnostics.push_back(std::move(diagnostic));
    };
    const std::string recompute = "; open the workbook in a spreadsheet, and save it";
    remark(unstored_,
           Warning("uncomputed-formula",
                   "a formula has no stored value, and any such cell is missing" + recompute));
    if (stale && formulas_are_zero_)
      remark(formulas_,
             Warning("uncomputed-formula",
                     "every formula has 0 for its value, and may never have been computed" +
                         recompute));
    remark(errors_, Note("error-cell", "an error such as #DIV/0! is missing; the sheet has " +
                                           Count(errors_.count, "such cell")));
    remark({merged_.size(), merged_.empty() ? Place() : merged_.begin()->first},
           Note("merged-cells", "a merged value fills its cells; the sheet has " +
                                    Count(merged_.size(), "such range")));
    remark(hidden_rows_,
           Warning("hidden-rows", "the sheet hides " + Count(hidden_rows_.count, "row") +
                                      ", as a filter does, but hidden rows are read too; to leave "
                                      "them out, copy the others to a new sheet"));
    return table;
  }

 private:
  struct Occurrences {
    size_t count = 0;
    Place first;

    void Add(Place place) {
      if (count++ == 0) first = place;
    }
  };

  // Titles, headings and notes are merged only for their looks, and so stay in their first cell.
  void FindMergedValues() {
    const std::map<Place, Place> ranges = MergedRanges(source_, part_.root());
    if (ranges.empty() || empty()) return;
    const size_t width = last_.column - first_.column + 1;
    const auto names = std::ranges::find_if(
        cells_in_row_, [&](const auto& row) { return 2 * row.second >= width; });
    const size_t header_line = names != cells_in_row_.end() ? names->first : first_.line;
    ForEachCell([&](Place place, pugi::xml_node cell) {
      const auto range = ranges.find(place);
      if (range == ranges.end()) return;
      const Place end = range->second;
      const Value value = ValueOf(reader_->TextOf(cell).value_or(""));
      const bool wide = end.column > place.column;
      const bool is_heading = place.line <= header_line && (wide || !value.number);
      const bool is_note = wide && !value.number && cells_in_row_.at(place.line) == 1;
      if ((is_heading || is_note) && !value.missing() && !value.truth()) return;
      merged_.insert(*range);
      last_ = {std::max(last_.line, end.line), std::max(last_.column, end.column)};
    });
  }

  // Those that are not empty, in order. A row or a cell without an address follows the last.
  template <class Visit>
  void ForEachCell(Visit visit) const {
    Place place;
    for (const pugi::xml_node row : ChildNamed(part_.root(), "sheetData")) {
      if (!HasLocalName(row, "row")) continue;
      place = {Next(place.line, row.attribute("r").as_ullong(), kLastSheetRow), 0};
      for (const pugi::xml_node cell : row) {
        if (!HasLocalName(cell, "c")) continue;
        place.column =
            Next(place.column, ColumnInAddress(cell.attribute("r").value()), kLastSheetColumn);
        if (!reader_->IsEmpty(cell)) visit(place, cell);
      }
    }
  }

  size_t Next(size_t previous, size_t given, size_t last) const {
    const size_t next = given == 0 ? previous + 1 : given;
    if (next <= previous || next > last) {
      throw InputError("{} is damaged: its cells are out of order, or outside the sheet", source_);
    }
    return next;
  }

  // Line N is row N.
  std::string AsCsv(const OfficeLimits& limits) const {
    const size_t commas = last_.column - first_.column;
    if ((last_.line - first_.line + 1) * (commas + 1) > limits.cells) {
      throw InputError("{}: the table reaches to here, and so has more cells than the limit of {}",
                       CellAddress(source_, last_), limits.cells);
    }
    // The text that each column has down to some line. It is shared, as a range may be wide.
    std::vector<std::pair<size_t, std::shared_ptr<const std::string>>> fills(last_.column + 1);
    std::string csv(first_.line - 1, '\n');
    Place at = first_;
    const auto write_up_to = [&](Place end) {
      for (; at < end; at = at.column == last_.column ? Place{at.line + 1, first_.column}
                                                      : Place{at.line, at.column + 1}) {
        if (fills[at.column].first >= at.line) csv += *fills[at.column].second;
        csv += at.column == last_.column ? '\n' : ',';
        CheckTextSize(source_, csv.size(), limits);
      }
    };
    ForEachCell([&](Place place, pugi::xml_node cell) {
      const std::optional<std::string> text = reader_->TextOf(cell);
      if (!text)
        throw InputError("{}: the workbook is damaged, and lacks this cell's text",
                         CellAddress(source_, place));
      write_up_to(place);
      if (fills[place.column].first >= place.line) return;  // A merged range hides it.
      const Place end = merged_.contains(place) ? merged_.at(place) : place;
      std::fill_n(&fills[place.column], end.column + 1 - place.column,
                  std::pair(end.line, std::make_shared<std::string>(CsvCell(*text))));
    });
    write_up_to({last_.line + 1, first_.column});
    return csv;
  }

  std::string source_;
  XmlPart part_;
  const CellReader* reader_;
  Place first_{kLastSheetRow, kLastSheetColumn};
  Place last_;
  std::map<size_t, size_t> cells_in_row_;
  std::map<Place, Place> merged_;  // The ranges that hold data, as from MergedRanges.
  Occurrences errors_;
  Occurrences hidden_rows_;
  Occurrences formulas_;
  Occurrences unstored_;  // The formulas without a stored value.
  bool formulas_are_zero_ = true;
};

struct SheetEntry {
  std::string name;
  std::string path;
  bool hidden = false;
};

// In the order of their tabs. A sheet that is only a chart is none.
std::vector<SheetEntry> SheetsOf(pugi::xml_node workbook, const std::vector<PartLink>& links) {
  std::map<std::string, std::string> paths;
  for (const PartLink& link : links) {
    if (link.type == "worksheet") paths[link.id] = link.path;
  }
  std::vector<SheetEntry> sheets;
  for (const pugi::xml_node sheet : ChildNamed(workbook, "sheets")) {
    const auto is_link = [](pugi::xml_attribute attribute) {
      return std::string_view(attribute.name()).ends_with(":id");
    };
    const auto found = paths.find(sheet.find_attribute(is_link).value());
    if (found == paths.end()) continue;
    sheets.push_back(
        {CleanText(Unescaped(sheet.attribute("name").value())), found->second,
         std::string_view(sheet.attribute("state").as_string("visible")) != "visible"});
  }
  return sheets;
}

[[noreturn]] void RefuseChoiceOfSheet(const std::string& problem,
                                      const std::vector<SheetEntry>& sheets) {
  std::vector<std::string> names;
  for (const SheetEntry& sheet : sheets) names.push_back(sheet.name);
  RefuseAt("", "which-sheet", fmt::format("{}; its sheets are {}", problem, QuoteSome(names)),
           {{"sheet", "NAME", "to choose one"}});
}

// The one that is asked for, by name or else by position; or all that show.
std::vector<SheetEntry> CandidateSheets(const std::string& name,
                                        const std::vector<SheetEntry>& sheets,
                                        const std::string& wanted) {
  if (wanted.empty()) {
    std::vector<SheetEntry> shown = sheets;
    std::erase_if(shown, [](const SheetEntry& sheet) { return sheet.hidden; });
    return shown;
  }
  for (const SheetEntry& sheet : sheets) {
    if (Folded(sheet.name) == Folded(CleanText(wanted))) return {sheet};
  }
  for (size_t i = 0; i < sheets.size(); ++i) {
    if (wanted == std::to_string(i + 1)) return {sheets[i]};
  }
  RefuseChoiceOfSheet(fmt::format("{} has no sheet {}", name, Quote(wanted)), sheets);
}

std::string PathOfType(const std::vector<PartLink>& links, std::string_view type) {
  const auto found = std::ranges::find(links, type, &PartLink::type);
  return found != links.end() ? found->path : "";
}

}  // namespace

LabelledTable ReadWorkbook(const std::string& name, std::string_view bytes,
                           const ReadOptions& options, const OfficeLimits& limits) {
  XmlPackage package(name, bytes, limits.xml_bytes);
  const std::string path = PathOfType(package.LinksOf(""), "officeDocument");
  const XmlPart workbook = path.ends_with(".xml") ? package.Read(path) : XmlPart();
  if (!HasLocalName(workbook.root(), "workbook")) {
    throw InputError(
        "{} is a zip archive, or a document such as .ods or .xlsb, and no .xlsx workbook: unpack "
        "it, or save the table as .xlsx or CSV",
        name);
  }
  const std::vector<PartLink> links = package.LinksOf(path);
  const std::vector<SheetEntry> sheets = SheetsOf(workbook.root(), links);
  if (sheets.empty()) throw InputError("{} has no sheet of cells", name);
  const std::vector<SheetEntry> candidates = CandidateSheets(name, sheets, options.sheet);
  constexpr size_t kMostToLookInto = 32;
  if (candidates.size() > kMostToLookInto) RefuseChoiceOfSheet(name + " has many sheets", sheets);

  const auto part_of_type = [&](std::string_view type) {
    const std::string part = PathOfType(links, type);
    return part.empty() ? XmlPart() : package.Read(part);
  };
  const CellReader reader(workbook.root(), part_of_type("sharedStrings").root(),
                          part_of_type("styles").root());
  std::optional<Worksheet> chosen;
  for (const SheetEntry& entry : candidates) {
    Worksheet sheet(fmt::format("{}, sheet {}", name, Quote(entry.name)), package.Read(entry.path),
                    reader);
    if (sheet.empty()) continue;
    if (chosen) RefuseChoiceOfSheet(name + " has data on several sheets", sheets);
    chosen = std::move(sheet);
  }
  if (!chosen) {
    RefuseChoiceOfSheet(fmt::format("{} has nothing on {}", name,
                                    options.sheet.empty() ? "any sheet that shows" : "that sheet"),
                        sheets);
  }
  return chosen->Read(ChildNamed(workbook.root(), "calcPr").attribute("fullCalcOnLoad").as_bool(),
                      options, limits);
}

}  // namespace boltzlab
