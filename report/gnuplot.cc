#include "report/gnuplot.h"

#include <fmt/format.h>

#include <array>

#include "core/base/math.h"
#include "core/base/text.h"
#include "report/lettering.h"

namespace boltzlab {
namespace {

// In the order of Mark. The columns of the data are x, y, low and high.
constexpr std::array kPlotStyles = {
    "1:2:3:4 with yerrorlines", "1:2 with lines",
    "1:2 with lines dt 2",      "1:2:3:4 with yerrorbars",
    "1:2 with points",          "3:1:3:4:($1-0.4):($1+0.4) with boxxyerror fs solid",
    "1:2 with boxes fs solid"};

// gnuplot looks for backticks before it parses, by a cruder idea of quotes.
std::string Quoted(const std::string& text) {
  return "'" + ReplaceAll(ReplaceAll(Printable(text), "`", "’"), "'", "’") + "'";
}

std::string AxisScript(char name, const Axis& axis) {
  std::vector<std::string> ticks;
  for (size_t t = 0; t < axis.ticks.size(); ++t) {
    // A tick's name is a format, in which % is special.
    const std::string label = axis.names.empty() ? "%g" : ReplaceAll(axis.names.at(t), "%", "%%");
    ticks.push_back(fmt::format("{} {:g}", Quoted(label), axis.ticks[t]));
  }
  return fmt::format(
      "set {0}label {1}; {2} logscale {0}; set {0}tics {3}; set {0}range [{4}]\n", name,
      Quoted(axis.label), axis.log ? "set" : "unset",
      ticks.empty() ? "autofreq" : "(" + Join(ticks, ", ") + ")",
      axis.range ? fmt::format("{}:{}", axis.range->first, axis.range->second) : "*:*");
}

}  // namespace

FileSet GnuplotFiles(const Figure& figure) {
  const size_t rows = DivideUp(figure.panels.size(), figure.columns);
  std::string data = "# x y low high, in one block for each series\n";
  std::string script = fmt::format(
      "set encoding utf8\ndo for [format in 'svg pdf'] {{\n"
      "if (format eq 'svg') {{ set terminal svg size {1}*400,{2}*340 noenhanced }}\n"
      "if (format eq 'pdf') {{ set terminal pdfcairo size {1}*4,{2}*3.4 noenhanced }}\n"
      "set output '{0}.'.format; set grid; set key below; set multiplot layout {2},{1}\n",
      figure.name, figure.columns, rows);
  size_t block = 0;
  for (const Panel& panel : figure.panels) {
    std::vector<std::string> plots;
    const Panel placeable = Placeable(panel);
    for (const auto& [label, ink, mark, points] : placeable.series) {
      data += fmt::format("# {} {}\n", Quoted(panel.title), Quoted(label));
      for (const auto& [x, y] : points) {
        data += fmt::format("{:.6g} {:.6g} {:.6g} {:.6g}\n", x, y.value, y.low, y.high);
      }
      data += "\n\n";
      plots.push_back(fmt::format("'{}.dat' index {} using {} lc rgb '{}' title {}", figure.name,
                                  block++, kPlotStyles.at(static_cast<size_t>(mark)), ink.colour,
                                  Quoted(label)));
    }
    if (plots.empty()) plots.emplace_back("[1:2] [1:2] NaN notitle");
    script += fmt::format("set title {}; {} xzeroaxis\n{}{}plot {}\n", Quoted(panel.title),
                          panel.zero_line ? "set" : "unset", AxisScript('x', panel.x),
                          AxisScript('y', panel.y), Join(plots, ", \\\n  "));
  }
  return {{figure.name + ".gp", script + "unset multiplot; unset output\n}\n"},
          {figure.name + ".dat", data}};
}

}  // namespace boltzlab
