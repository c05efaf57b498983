#include "report/network_picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr size_t kMostNodes = 100;
constexpr size_t kMostLinks = 300;

// What is drawn, with the nodes numbered afresh.
struct Subgraph {
  std::vector<NetworkNode> nodes;
  std::vector<NetworkLink> links;
};

Subgraph StrongestPart(std::span<const NetworkNode> nodes, std::span<const NetworkLink> links) {
  Subgraph part;
  std::map<uint32_t, uint32_t> number;
  const auto take = [&](uint32_t node) {
    const auto [entry, is_new] = number.try_emplace(node, part.nodes.size());
    if (is_new) part.nodes.push_back(nodes[node]);
    return entry->second;
  };
  for (const auto& [a, b, weight] : links.first(std::min(kMostLinks, links.size()))) {
    if (weight == 0 || part.nodes.size() + 2 - number.count(a) - number.count(b) > kMostNodes)
      break;
    part.links.push_back({take(a), take(b), weight});
  }
  for (uint32_t node = 0; node < nodes.size() && part.nodes.size() < kMostNodes; ++node) take(node);
  return part;
}

std::string ShortName(const std::string& name) {
  size_t end = 20;
  if (name.size() <= end) return name;
  while (end > 0 && (name[end] & 0xC0) == 0x80) --end;  // Not inside a character.
  return name.substr(0, end) + "…";
}

}  // namespace

Picture DrawNetwork(std::span<const NetworkNode> nodes, std::span<const NetworkLink> links) {
  const Subgraph graph = StrongestPart(nodes, links);
  const double height = 260 + 70 * std::sqrt(graph.nodes.size());
  const double width = 1.25 * height;
  std::vector<Position> at = ForceLayout(graph.nodes.size(), graph.links);
  for (Position& point : at) point = {70 + point.x * (width - 140), 20 + point.y * (height - 55)};

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1:.0f}' "
      "viewBox='0 0 {0:.0f} {1:.0f}' font-family='Helvetica,Arial,sans-serif' font-size='13' "
      "text-anchor='middle'>",
      width, height);
  const double strongest = graph.links.empty() ? 0 : std::abs(graph.links[0].weight);
  for (size_t e = graph.links.size(); e-- > 0;) {
    const auto& [a, b, weight] = graph.links[e];
    const double strength = std::abs(weight) / strongest;
    svg += fmt::format(
        "<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' stroke-width='{:.2f}' "
        "opacity='{:.2f}'{}/>",
        at[a].x, at[a].y, at[b].x, at[b].y, (weight > 0 ? kBlue : kVermilion).colour,
        0.5 + 5 * strength, 0.2 + 0.8 * strength, weight > 0 ? "" : " stroke-dasharray='7 4'");
  }
  for (size_t i = 0; i < at.size(); ++i) {
    svg += fmt::format(
        "<g transform='translate({:.1f} {:.1f})'><rect x='-8' y='-8' width='16' height='16' "
        "rx='{}' "
        "fill='white' stroke='#333' stroke-width='1.5'/><text y='23' stroke='white' "
        "stroke-width='4' "
        "stroke-linejoin='round' paint-order='stroke'>{}</text></g>",
        at[i].x, at[i].y, graph.nodes[i].square ? 0 : 8,
        EscapeMarkup(ShortName(graph.nodes[i].name)));
  }
  std::string caption = "Solid blue edges are positive and dashed orange ones negative.";
  if (strongest > 0) caption += fmt::format(" The widest has a weight of size {:.3g}.", strongest);
  if (graph.nodes.size() < nodes.size() || graph.links.size() < links.size()) {
    caption += fmt::format(" Drawn are the strongest {} of {} edges, and {} of {} nodes.",
                           graph.links.size(), links.size(), graph.nodes.size(), nodes.size());
  }
  return {svg + "</svg>", caption};
}

}  // namespace boltzlab
