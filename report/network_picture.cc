#include "report/network_picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/math.h"
#include "report/canvas.h"
#include "report/lettering.h"

namespace boltzlab {
namespace {

constexpr size_t kMostNodes = 200;
constexpr size_t kMostLinks = 1000;
constexpr Symbol kHiddenUnit{Shape::kSquare, "#dcdcdc"};

void SortByStrength(std::vector<NetworkLink>& links) {
  std::ranges::stable_sort(links, std::greater(),
                           [](const NetworkLink& link) { return std::abs(link.weight); });
}

// Each pair that some network links, with the greatest size that it has; the strongest first.
std::vector<NetworkLink> UnionOf(std::span<const NetworkPanel> networks) {
  std::map<Edge, double> sizes;
  for (const NetworkPanel& network : networks) {
    for (const auto& [a, b, weight] : network.links)
      sizes[{a, b}] = std::max(sizes[{a, b}], std::abs(weight));
  }
  std::vector<NetworkLink> links;
  for (const auto& [edge, size] : sizes) links.push_back({edge.a, edge.b, size});
  SortByStrength(links);
  return links;
}

// What is drawn.
struct Subgraph {
  std::map<uint32_t, uint32_t> number;  // Of each node, counting afresh.
  std::vector<NetworkLink> links;       // By those numbers.
};

Subgraph StrongestPart(size_t nodes, std::span<const NetworkLink> links) {
  Subgraph part;
  std::map<uint32_t, uint32_t>& number = part.number;
  for (const NetworkLink& link : links.first(std::min(kMostLinks, links.size()))) {
    if (number.size() + 2 - number.count(link.a) - number.count(link.b) > kMostNodes) break;
    number[link.a] = number[link.b] = 0;
    part.links.push_back(link);
  }
  for (uint32_t node = 0; node < nodes && number.size() < kMostNodes; ++node) number[node] = 0;
  for (uint32_t next = 0; auto& entry : number) entry.second = next++;
  for (NetworkLink& link : part.links) link = {number[link.a], number[link.b], link.weight};
  return part;
}

Pen LinkPen(double weight, double strongest) {
  const double share = std::abs(weight) / strongest;
  return {(weight > 0 ? kBlue : kVermilion).colour, 0.6 + 5 * share, weight < 0,
          std::lerp(weight < 0 ? 0.6 : 0.3, 0.95, share)};
}

// Okabe and Ito's colours, those that edges have coming last. With the shapes they make 24 symbols.
Symbol CommunitySymbol(size_t index) {
  constexpr std::array<std::string_view, 8> kFills = {
      kOrange.colour, kSky.colour,  kGreen.colour, "#f0e442",
      kPurple.colour, kGrey.colour, kBlue.colour,  kVermilion.colour};
  return {static_cast<Shape>(index % 3), kFills[index % kFills.size()]};
}

// The symbol of each node that is drawn, and what the symbols mean.
struct NodeSymbols {
  std::vector<Symbol> symbols;
  std::vector<KeyEntry> key;
};

NodeSymbols SymbolsOf(const NetworkNodes& nodes, const Subgraph& part) {
  NodeSymbols result;
  std::vector<std::string> seen;
  for (const auto& entry : part.number) {
    const uint32_t node = entry.first;
    Symbol symbol = node < nodes.names.size() ? Symbol() : kHiddenUnit;
    if (node < nodes.communities.size() && !nodes.communities[node].empty()) {
      const size_t index = std::ranges::find(seen, nodes.communities[node]) - seen.begin();
      if (index == seen.size()) seen.push_back(nodes.communities[node]);
      symbol = CommunitySymbol(index);
    }
    result.symbols.push_back(symbol);
  }
  for (const std::string& label : ShortNames(seen, kNodeTextSize, 220))
    result.key.push_back({label, CommunitySymbol(result.key.size())});
  if (nodes.hidden > 0) result.key.push_back({"hidden unit", kHiddenUnit});
  return result;
}

std::vector<std::string> LabelsOf(const NetworkNodes& nodes, const Subgraph& part) {
  const std::vector<std::string> all =
      ShortNames(nodes.names, kNodeTextSize, part.number.size() > 40 ? 100 : 170);
  std::vector<std::string> labels;
  for (const auto& entry : part.number) {
    const uint32_t node = entry.first;
    labels.push_back(node < all.size() ? all[node] : fmt::format("h{}", node - all.size() + 1));
  }
  return labels;
}

// Three round weights, and a negative one if there are any.
std::vector<KeyEntry> WeightKey(std::span<const NetworkPanel> networks, double strongest) {
  if (strongest == 0) return {{"No edges"}};
  const double decade = std::pow(10, std::floor(std::log10(strongest)));
  const double top = std::floor(2 * strongest / decade) * decade / 2;
  std::vector<KeyEntry> key = {{"Weight"}};
  for (const double weight : {top / 5, top / 2, top})
    key.push_back({fmt::format("{:g}", weight), {}, LinkPen(weight, strongest)});
  const auto has_negative = [](const NetworkPanel& network) {
    return std::ranges::any_of(network.links, [](NetworkLink link) { return link.weight < 0; });
  };
  if (std::ranges::any_of(networks, has_negative))
    key.push_back({fmt::format("−{:g}", top / 2), {}, LinkPen(-top / 2, strongest)});
  return key;
}

// What the panels have in common.
struct Scene {
  Subgraph part;
  std::vector<std::string> labels;
  std::vector<Symbol> symbols;
  std::vector<NodePlace> places;
};

void DrawScene(Canvas& canvas, const Scene& scene, const NetworkPanel& network, Position corner) {
  std::map<Edge, double> weights;
  const std::map<uint32_t, uint32_t>& number = scene.part.number;
  for (const auto& [a, b, weight] : network.links) {
    if (number.contains(a) && number.contains(b)) weights[{number.at(a), number.at(b)}] = weight;
  }
  const auto at = [&](size_t node) { return scene.places[node].node.Moved(corner).centre(); };
  const std::vector<NetworkLink>& links = scene.part.links;
  for (auto link = links.rbegin(); link != links.rend(); ++link) {
    if (const auto found = weights.find({link->a, link->b}); found != weights.end())
      canvas.Stroke({at(link->a), at(link->b)}, LinkPen(found->second, links[0].weight));
  }
  for (size_t i = 0; i < scene.places.size(); ++i) {
    canvas.Stamp(at(i), scene.symbols[i], kNodeRadius);
    // In a narrower font, a label beside its node must still touch it.
    const Box label = scene.places[i].label.Moved(corner);
    Position start = label.centre();
    TextStyle style{.size = kNodeTextSize, .halo = true};
    if (std::abs(start.x - at(i).x) > 1) {
      style.anchor = start.x > at(i).x ? Anchor::kStart : Anchor::kEnd;
      start.x = start.x > at(i).x ? label.left : label.right;
    }
    canvas.Write(start, scene.labels[i], style);
  }
}

}  // namespace

std::vector<NetworkLink> LinksOf(const BoltzmannMachine& machine) {
  std::vector<NetworkLink> links;
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    if (const double weight = machine.weights()[e++]; weight != 0) links.push_back({a, b, weight});
  }
  SortByStrength(links);
  return links;
}

Picture DrawNetworks(const NetworkNodes& nodes, std::span<const NetworkPanel> networks) {
  constexpr double kMargin = 12;
  const std::vector<NetworkLink> links = UnionOf(networks);
  const size_t all_nodes = nodes.names.size() + nodes.hidden;
  Scene scene{StrongestPart(all_nodes, links)};
  scene.labels = LabelsOf(nodes, scene.part);
  const NodeSymbols symbols = SymbolsOf(nodes, scene.part);
  scene.symbols = symbols.symbols;
  std::vector<double> widths;
  for (const std::string& label : scene.labels) widths.push_back(TextWidth(label, kNodeTextSize));
  const auto columns = static_cast<size_t>(std::ceil(std::sqrt(networks.size())));
  scene.places = PlaceNodes(widths, scene.part.links, columns == 1 ? 620 : 400);

  const Box bounds = BoundsOf(scene.places);
  Canvas canvas(
      std::max(kFigureWidth, static_cast<double>(columns) * (bounds.right + 2 * kMargin)));
  // A large picture is printed smaller, and its titles and legend should not be.
  const double size = std::max(kNodeTextSize, 0.9 * kTextSize * canvas.width() / kFigureWidth);
  const double title = networks.size() > 1 ? 2 * size : 0;
  const Box cell{0, 0, canvas.width() / static_cast<double>(columns),
                 title + bounds.bottom + 2 * kMargin};
  double bottom = 0;
  for (size_t g = 0; g < networks.size(); ++g) {
    const size_t row = g / columns;
    const Box panel = cell.Moved(
        {cell.right * static_cast<double>(g % columns), cell.bottom * static_cast<double>(row)});
    if (g % columns > 0)
      canvas.Stroke({{panel.left, panel.top + kMargin}, {panel.left, panel.bottom}}, kGridPen);
    canvas.Write({panel.centre().x, panel.top + 1.3 * size},
                 Shortened(networks[g].title, 1.3 * size, panel.width() - kMargin),
                 {.size = 1.1 * size, .bold = true});
    DrawScene(canvas, scene, networks[g],
              {panel.centre().x - bounds.right / 2, panel.top + title + kMargin});
    bottom = panel.bottom;
  }
  bottom = canvas.Key(symbols.key, bottom + 4, size);
  bottom = canvas.Key(WeightKey(networks, links.empty() ? 0 : links[0].weight), bottom, size);

  std::string caption = links.empty()
                            ? "There are no edges."
                            : "Solid blue edges are positive and dashed orange ones negative; "
                              "a wider one is stronger. Distances have no exact meaning.";
  if (networks.size() > 1) caption += " The panels share their layout and their scale of widths.";
  if (symbols.key.size() > 24) caption += " Beyond 24 communities the symbols repeat.";
  if (scene.places.size() < all_nodes || scene.part.links.size() < links.size()) {
    const std::array cut = {KeyEntry{
        fmt::format("Drawn are the strongest {} of {} edges, and {} of {} nodes.",
                    scene.part.links.size(), links.size(), scene.places.size(), all_nodes)}};
    bottom = canvas.Key(cut, bottom, size);
    caption += " " + cut[0].label;
  }
  return {canvas.Svg(bottom + 6), caption};
}

}  // namespace boltzlab
