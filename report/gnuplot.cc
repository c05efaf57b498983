#include "report/gnuplot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/file.h"
#include "core/base/math.h"
#include "core/base/text.h"
#include "report/subprocess.h"
#include "report/svg.h"

namespace boltzlab {
namespace {

constexpr size_t kWidth = 400;  // Of a panel, in pixels.
constexpr size_t kHeight = 340;

std::string Quoted(std::string text) {
  for (char& letter : text) {
    // gnuplot looks for backticks and macros before it parses, by a cruder idea of quotes.
    if (letter == '`' || letter == '\'') letter = '\1';
    if (letter != '\1' && static_cast<unsigned char>(letter) < ' ') letter = ' ';
  }
  return "'" + ReplaceAll(text, "\1", "’") + "'";
}

// gnuplot gives up on the whole figure if one panel has points and can place none of them.
Figure WithoutUnplaceablePoints(Figure figure) {
  const auto fits = [](double value, const Axis& axis) {
    return std::isfinite(value) && (!axis.log || value > 0);
  };
  for (Panel& panel : figure.panels) {
    for (Series& series : panel.series) {
      if (series.mark == Mark::kSpans) continue;
      std::erase_if(series.points, [&](const Point& point) {
        return !fits(point.x, panel.x) || !fits(point.y.value, panel.y);
      });
    }
  }
  return figure;
}

std::string DataOf(const Figure& figure) {
  std::string data = "# x y low high, in one block for each series\n";
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      if (series.points.empty()) continue;
      data += fmt::format("# {} {}\n", Quoted(panel.title), Quoted(series.label));
      for (auto [x, y] : series.points) {
        if (!std::isfinite(y.low) || !std::isfinite(y.high)) y.low = y.high = y.value;
        if (panel.y.log && y.low <= 0) y.low = y.value / 10;
        data += fmt::format("{:.6g} {:.6g} {:.6g} {:.6g}\n", x, y.value, y.low, y.high);
      }
      data += "\n\n";
    }
  }
  return data;
}

// gnuplot would pad a logarithmic axis to whole decades, and then some more.
Axis FittedY(const Panel& panel) {
  Axis axis = panel.y;
  double low = HUGE_VAL;
  double high = 0;
  for (const Series& series : panel.series) {
    for (const auto& [x, y] : series.points) {
      low = std::min(low, y.low > 0 ? y.low : y.value);
      high = std::max(high, std::isfinite(y.high) ? y.high : y.value);
    }
  }
  if (!axis.log || axis.range || low > high) return axis;
  axis.range = {low / 1.3, high * 1.3};
  if (!axis.ticks.empty() || high > 200 * low) return axis;
  for (int decade = static_cast<int>(std::floor(std::log10(low))) - 1;
       decade <= std::log10(high) + 1; ++decade) {
    for (const double step : {1, 2, 5}) axis.ticks.push_back(step * std::pow(10, decade));
  }
  return axis;
}

std::string AxisScript(char name, const Axis& axis) {
  std::string script = fmt::format("set {}label {}\n", name, Quoted(axis.label));
  if (axis.log) script += fmt::format("set logscale {0}\nset format {0} '%g'\n", name);
  if (axis.range) {
    script += fmt::format("set {}range [{}:{}]\n", name, axis.range->first, axis.range->second);
  } else if (name == 'x') {
    script += "set autoscale xfix\n";
  }
  std::vector<std::string> ticks;
  for (size_t t = 0; t < axis.ticks.size(); ++t) {
    // A tick's name is a format, in which % is special.
    const std::string label =
        axis.names.empty() ? "" : Quoted(ReplaceAll(axis.names.at(t), "%", "%%")) + " ";
    ticks.push_back(fmt::format("{}{:g}", label, axis.ticks[t]));
  }
  if (!axis.names.empty()) script += fmt::format("set {}tics font ',10'\n", name);
  if (!ticks.empty()) script += fmt::format("set {}tics ({})\n", name, Join(ticks, ", "));
  return script;
}

std::string SeriesScript(const Series& series, const std::string& source) {
  const std::string colour = fmt::format("lc rgb '{}'", series.ink.colour);
  const std::string symbol = fmt::format("pt {} ps 0.55", series.ink.symbol);
  const std::string title = series.label.empty() ? "notitle" : "title " + Quoted(series.label);
  switch (series.mark) {
    case Mark::kBand:
      return fmt::format(
          "{0} using 1:3:4 with filledcurves fs transparent solid 0.18 noborder {1} notitle, \\\n"
          "  {0} using 1:2 with linespoints lw 1.5 {1} {2} {3}",
          source, colour, symbol, title);
    case Mark::kLine:
      return fmt::format("{} using 1:2 with lines lw 1.8 {} {}", source, colour, title);
    case Mark::kDashed:
      return fmt::format("{} using 1:2 with lines lw 1.5 dt 2 {} {}", source, colour, title);
    case Mark::kPoints:
      return fmt::format("{} using 1:2:3:4 with yerrorbars {} {} {}", source, colour, symbol,
                         title);
    case Mark::kDots:
      return fmt::format("{} using 1:2 with points {} {} {}", source, colour, symbol, title);
    case Mark::kSpans:
      break;
  }
  return fmt::format("{} using 3:1:3:4:($1-0.4):($1+0.4) with boxxyerror fs solid noborder {} {}",
                     source, colour, title);
}

struct Legend {
  explicit Legend(const Panel& panel) {
    constexpr size_t kLongestInTwoColumns = 20;
    size_t labels = 0;
    for (const Series& series : panel.series) {
      if (series.label.empty() || series.points.empty()) continue;
      ++labels;
      longest = std::max(longest, series.label.size());
    }
    rows = std::max<size_t>(1, longest > kLongestInTwoColumns ? labels : DivideUp(labels, 2));
  }

  // gnuplot overestimates the width of text, and left to itself falls back to one column.
  std::string Script() const {
    return fmt::format(
        "set key bmargin center vertical Left reverse samplen 1.5 maxrows {} width -{} font "
        "',11'\n",
        rows, longest / 6);
  }

  size_t rows = 0;
  size_t longest = 0;
};

// One script for each panel. Their legends and ticks get equal room, so that their axes line up.
std::vector<std::string> PanelScripts(const Figure& figure) {
  size_t legend_rows = 0;
  for (const Panel& panel : figure.panels) legend_rows = std::max(legend_rows, Legend(panel).rows);
  size_t left_margin = 10;
  for (const Panel& panel : figure.panels) {
    for (const std::string& name : panel.y.names) {
      left_margin = std::max(left_margin, 2 + 3 * name.size() / 4);
    }
  }
  std::vector<std::string> scripts;
  size_t block = 0;
  for (const Panel& panel : figure.panels) {
    std::string script = fmt::format(
        "reset\nset border 3 lc rgb '#444444'\nset tics nomirror out scale 0.6\n"
        "set grid lt 1 lw 0.5 lc rgb '#e4e4e4'\nset errorbars 0.5\nset pointintervalbox 0.01\n"
        "set lmargin {}\nset rmargin 2.5\nset tmargin 2\nset bmargin {}\n"
        "set xtics offset 0,0.3\nset xlabel offset 0,0.7\nset ytics offset 0.4,0\nset ylabel "
        "offset 1,0\n"
        "set offsets graph 0.02, graph 0.02, 0, 0\nset title {} offset 0,-0.5\n",
        left_margin, static_cast<double>(legend_rows) + 3.6, Quoted(panel.title));
    script += Legend(panel).Script();
    script += AxisScript('x', panel.x) + AxisScript('y', FittedY(panel));
    std::vector<std::string> plots;
    if (panel.zero_line) plots.emplace_back("0 with lines lw 1 lc rgb '#444444' notitle");
    for (const Series& series : panel.series) {
      if (series.points.empty()) continue;
      plots.push_back(SeriesScript(series, fmt::format("'{}.dat' index {}", figure.name, block++)));
    }
    if (plots.empty()) plots.emplace_back("[1:2] [1:2] NaN notitle");
    scripts.push_back(script + "plot " + Join(plots, ", \\\n  ") + "\n");
  }
  return scripts;
}

std::string SvgTerminal(size_t columns, size_t rows) {
  return fmt::format(
      "set terminal svg size {},{} noenhanced font 'Helvetica,Arial,sans-serif,12' "
      "background '#ffffff'\n",
      columns * kWidth, rows * kHeight);
}

std::string FigureScript(const Figure& figure, const std::vector<std::string>& panels) {
  const size_t columns = std::min(figure.columns, panels.size());
  const size_t rows = DivideUp(panels.size(), columns);
  std::string script =
      "set encoding utf8\ndo for [format in 'svg pdf'] {\nif (format eq 'svg') {\n" +
      SvgTerminal(columns, rows);
  script += fmt::format(
      "}} else {{\nset terminal pdfcairo size {}in,{}in noenhanced font 'sans,11'\n}}\n"
      "set output '{}.'.format\nset multiplot\n",
      static_cast<double>(columns * kWidth) / 100, static_cast<double>(rows * kHeight) / 100,
      figure.name);
  for (size_t p = 0; p < panels.size(); ++p) {
    const std::string place =
        fmt::format("reset\nset size 1./{0},1./{1}\nset origin {2}./{0},{3}./{1}\n", columns, rows,
                    p % columns, rows - 1 - p / columns);
    script += ReplaceAll(panels[p], "reset\n", place);
  }
  return script + "unset multiplot\nunset output\n}\n";
}

Drawings DrawOne(const Figure& figure) {
  const std::vector<std::string> panels = PanelScripts(figure);
  Drawings drawn{{{figure.name + ".gp", FigureScript(figure, panels)},
                  {figure.name + ".dat", DataOf(figure)}}};
  const TemporaryFolder folder;
  for (const auto& [name, content] : drawn.files) WriteFile(folder.path() / name, content);
  std::string apart = SvgTerminal(1, 1);
  for (size_t p = 0; p < panels.size(); ++p) {
    apart += fmt::format("set output 'panel-{}.svg'\n{}", p, panels[p]);
  }
  WriteFile(folder.path() / "panels.gp", apart + "unset output\n");
  const std::string problem = RunProgram(
      {"gnuplot", "--default-settings", figure.name + ".gp", "panels.gp"}, folder.path());
  if (!problem.empty()) {
    drawn.problems.push_back(problem);
    return drawn;
  }
  drawn.files[figure.name + ".svg"] = MinifiedSvg(ReadFile(folder.path() / (figure.name + ".svg")));
  drawn.files[figure.name + ".pdf"] = ReadFile(folder.path() / (figure.name + ".pdf"));
  for (size_t p = 0; p < panels.size(); ++p) {
    drawn.panels[figure.name].push_back(
        MinifiedSvg(ReadFile(folder.path() / fmt::format("panel-{}.svg", p))));
  }
  return drawn;
}

}  // namespace

Drawings Draw(const Kernels& kernels, std::span<const Figure* const> figures) {
  std::vector<Drawings> each(figures.size());
  kernels.ForEach(figures.size(),
                  [&](size_t f) { each[f] = DrawOne(WithoutUnplaceablePoints(*figures[f])); });
  Drawings all;
  for (Drawings& one : each) {
    all.files.merge(one.files);
    all.panels.merge(one.panels);
    for (const std::string& problem : one.problems) {
      if (std::ranges::count(all.problems, problem) == 0) all.problems.push_back(problem);
    }
  }
  return all;
}

}  // namespace boltzlab
