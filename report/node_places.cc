#include "report/node_places.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/math.h"

namespace boltzlab {
namespace {

constexpr double kNodeSide = 2.6 * kNodeRadius;
constexpr double kLabelHeight = 1.25 * kNodeTextSize;
constexpr double kNodeGap = 8;  // Between one node with its label and the next.

// `side` is -1, 0 or 1 each way.
Box LabelBeside(Position node, double width, Position side) {
  const double out = kNodeSide / 2 + 0.01;
  // At a corner it is pulled in over the node, so that it is seen to belong to it.
  const double across = side.y == 0 ? out + width / 2 : std::max(0.0, width / 2 - kNodeRadius / 2);
  return Box::Around({node.x + side.x * across, node.y + side.y * (out + kLabelHeight / 2)}, width,
                     kLabelHeight);
}

NodePlace WithLabelBelow(Position node, double label_width) {
  return {Box::Around(node, kNodeSide, kNodeSide), LabelBeside(node, label_width, {0, 1})};
}

Box Whole(const NodePlace& place) { return place.node.With(place.label); }

Box BoxAround(std::span<const Position> points) {
  Box box{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const auto [x, y] : points) box = box.With({x, y, x, y});
  return box;
}

// Turned so that they are widest from left to right, and stretched to fill `size` around (0, 0).
std::vector<Position> Spread(std::vector<Position> points, Position size) {
  Position mean;
  for (const auto [x, y] : points) {
    mean.x += x / static_cast<double>(points.size());
    mean.y += y / static_cast<double>(points.size());
  }
  double skew = 0;
  double excess = 0;
  for (const auto [x, y] : points) {
    skew += 2 * (x - mean.x) * (y - mean.y);
    excess += Square(x - mean.x) - Square(y - mean.y);
  }
  const double angle = std::atan2(skew, excess) / 2;
  for (Position& point : points) {
    point = {point.x * std::cos(angle) + point.y * std::sin(angle),
             point.y * std::cos(angle) - point.x * std::sin(angle)};
  }
  const Box box = BoxAround(points);
  const double x_scale = size.x / box.width();
  const double y_scale = std::min(size.y / (box.height() + 1e-9), 1.5 * x_scale);
  for (Position& point : points)
    point = {(point.x - box.centre().x) * x_scale, (point.y - box.centre().y) * y_scale};
  return points;
}

// Points that cover the plane evenly, from `centre` outwards.
Position OnSpiral(int step, double spacing, Position centre = {}) {
  const double radius = spacing * std::sqrt(step);
  const double angle = 2 * std::numbers::pi * std::numbers::phi * step;
  return {centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)};
}

// The first place on a spiral out from `wish` that is clear of those taken.
NodePlace NearestFree(Position wish, double label_width, std::span<const Box> taken) {
  for (int step = 0;; ++step) {
    const NodePlace place = WithLabelBelow(OnSpiral(step, 2.5, wish), label_width);
    const Box whole = Whole(place);
    if (std::ranges::none_of(taken, [&](const Box& box) { return whole.Overlaps(box, kNodeGap); }))
      return place;
  }
}

// The length of the part of a line that lies in a box (Liang and Barsky).
double LengthWithin(Position from, Position to, const Box& box) {
  double enter = 0;
  double leave = 1;
  const auto clip = [&](double start, double end, double low, double high) {
    const double run = end == start ? 1e-9 : end - start;
    enter = std::max(enter, std::min((low - start) / run, (high - start) / run));
    leave = std::min(leave, std::max((low - start) / run, (high - start) / run));
  };
  clip(from.x, to.x, box.left, box.right);
  clip(from.y, to.y, box.top, box.bottom);
  return leave > enter ? (leave - enter) * std::hypot(to.x - from.x, to.y - from.y) : 0;
}

// How much of the links runs under nodes that are not their ends, as far as `node` has a part in
// it.
double FalseContacts(size_t node, std::span<const NetworkLink> links,
                     std::span<const NodePlace> places) {
  double sum = 0;
  for (const NetworkLink& link : links) {
    const Position from = places[link.a].node.centre();
    const Position to = places[link.b].node.centre();
    const bool is_own = link.a == node || link.b == node;
    for (size_t i = is_own ? 0 : node; i < (is_own ? places.size() : node + 1); ++i) {
      if (i == link.a || i == link.b) continue;
      sum += std::abs(link.weight) * LengthWithin(from, to, places[i].node);
    }
  }
  return sum;
}

// A link that runs under a node seems to end there. This moves a node a little, if that helps.
void StepAside(size_t node, std::span<const NetworkLink> links, std::span<NodePlace> places) {
  const NodePlace start = places[node];
  NodePlace best = start;
  double least = FalseContacts(node, links, places);
  for (int step = 1; step <= 24 && least > 0; ++step) {
    const Position by = OnSpiral(step, 5);
    places[node] = {start.node.Moved(by), start.label.Moved(by)};
    const auto crowds = [&](const NodePlace& other) {
      return &other != &places[node] && Whole(other).Overlaps(Whole(places[node]), kNodeGap);
    };
    if (std::ranges::any_of(places, crowds)) continue;
    if (const double contacts = FalseContacts(node, links, places); contacts < 0.9 * least) {
      least = contacts;
      best = places[node];
    }
  }
  places[node] = best;
}

// Moves the label of a node to the free side on which it hides least of the links.
void TurnLabel(size_t node, std::span<const NetworkLink> links, std::span<NodePlace> places) {
  const auto hidden = [&](const Box& label) {
    double sum = 0;
    for (const auto& [a, b, weight] : links)
      sum +=
          std::abs(weight) * LengthWithin(places[a].node.centre(), places[b].node.centre(), label);
    return sum;
  };
  const auto is_free = [&](const Box& label) {
    return std::ranges::all_of(places, [&](const NodePlace& other) {
      return &other == &places[node] ||
             (!label.Overlaps(other.node, kNodeGap) && !label.Overlaps(other.label, kNodeGap / 2));
    });
  };
  NodePlace& place = places[node];
  for (const Position side :
       {Position{0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}) {
    const Box label = LabelBeside(place.node.centre(), place.label.width(), side);
    if (is_free(label) && hidden(label) < 0.8 * hidden(place.label)) place.label = label;
  }
}

// Every node has a link.
std::vector<NodePlace> PlaceLinked(std::span<const double> label_widths,
                                   std::span<const NetworkLink> links, double width) {
  const size_t nodes = label_widths.size();
  if (nodes == 0) return {};
  double area = 0;
  for (const double label : label_widths)
    area += (std::max(label, kNodeSide) + kNodeGap) * (kNodeSide + kLabelHeight + kNodeGap);
  const double needed = std::sqrt(2.6 * area);
  const double across =
      std::max(needed, std::min(width - 70, 150 * std::sqrt(static_cast<double>(nodes))));
  const std::vector<Position> wishes =
      Spread(ForceLayout(nodes, links), {across, std::max(0.68 * across, 0.9 * needed)});

  // From the middle outwards, so that those who must give way have room to.
  std::vector<size_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](size_t i) { return std::hypot(wishes[i].x, wishes[i].y); });
  std::vector<NodePlace> places(nodes);
  std::vector<Box> taken;
  for (const size_t i : order) {
    places[i] = NearestFree(wishes[i], label_widths[i], taken);
    taken.push_back(Whole(places[i]));
  }
  for (int round = 0; round < (nodes > 60 ? 1 : 3); ++round) {
    for (const size_t i : order) StepAside(i, links, places);
  }
  for (const size_t i : order) TurnLabel(i, links, places);
  return places;
}

// In centred rows below `above`.
std::vector<NodePlace> PlaceLoose(std::span<const double> label_widths, const Box& above,
                                  double width) {
  double pitch = 2 * kNodeSide;
  for (const double label : label_widths) pitch = std::max(pitch, label + kNodeGap);
  const auto count = static_cast<double>(label_widths.size());
  const double row_height = kNodeSide + kLabelHeight + kNodeGap;
  width = std::max({width, above.width(), pitch, std::sqrt(count * pitch * row_height)});
  const size_t rows = DivideUp(label_widths.size(), static_cast<size_t>(width / pitch));
  std::vector<NodePlace> places;
  for (size_t row = 0; row < rows; ++row) {
    const size_t length = DivideUp(label_widths.size() - places.size(), rows - row);
    Position at{above.centre().x - pitch * (static_cast<double>(length) - 1) / 2,
                above.bottom + 1.5 * kNodeSide + row_height * static_cast<double>(row)};
    for (size_t i = 0; i < length; ++i, at.x += pitch)
      places.push_back(WithLabelBelow(at, label_widths[places.size()]));
  }
  return places;
}

}  // namespace

std::vector<Position> ForceLayout(size_t nodes, std::span<const NetworkLink> links) {
  constexpr int kSteps = 500;
  constexpr double kFirstReach = 0.1;  // How far a node may move in a step. It falls evenly to 0.
  const auto count = static_cast<double>(nodes);
  const double spacing = 0.5 / std::sqrt(count);
  double total_weight = 0;
  for (const NetworkLink& link : links) total_weight += std::abs(link.weight);
  std::vector<Position> at(nodes);
  for (size_t i = 0; i < nodes; ++i)
    at[i] = OnSpiral(static_cast<int>(i), 0.9 * spacing, {0.5, 0.5});
  const auto length = [](double x, double y) { return std::sqrt(x * x + y * y + 1e-18); };
  for (int step = 0; step < kSteps; ++step) {
    std::vector<Position> moves(nodes);
    // Pushes two nodes apart, by a share of their distance that depends on that distance.
    const auto push = [&](size_t a, size_t b, auto share_at) {
      const double x = at[a].x - at[b].x;
      const double y = at[a].y - at[b].y;
      const double share = share_at(length(x, y));
      moves[a] = {moves[a].x + share * x, moves[a].y + share * y};
      moves[b] = {moves[b].x - share * x, moves[b].y - share * y};
    };
    // Steep at close range, so that labels stay apart, and a weak pull from afar, so that loose
    // nodes do not line the walls.
    const auto repulsion = [&](double distance) {
      const double crowding = Square(spacing / distance);
      return crowding * (1 + 4 * crowding * crowding) - 0.6 / count;
    };
    for (size_t a = 0; a < nodes; ++a) {
      for (size_t b = 0; b < a; ++b) push(a, b, repulsion);
    }
    for (const NetworkLink& link : links) {
      const double stiffness = 0.7 * count * std::abs(link.weight) / total_weight / spacing;
      push(link.a, link.b, [&](double distance) { return -stiffness * distance; });
    }
    for (size_t i = 0; const auto [x, y] : moves) {
      const double share = std::min(1.0, kFirstReach * (kSteps - step) / kSteps / length(x, y));
      at[i] = {std::clamp(at[i].x + share * x, 0.0, 1.0),
               std::clamp(at[i].y + share * y, 0.0, 1.0)};
      ++i;
    }
  }
  // No force holds the whole to the centre.
  const Position centre = BoxAround(at).centre();
  for (Position& point : at) point = {point.x + 0.5 - centre.x, point.y + 0.5 - centre.y};
  return at;
}

Box BoundsOf(std::span<const NodePlace> places) {
  Box bounds = places.empty() ? Box() : places[0].node;
  for (const NodePlace& place : places) bounds = bounds.With(Whole(place));
  return bounds;
}

std::vector<NodePlace> PlaceNodes(std::span<const double> label_widths,
                                  std::span<const NetworkLink> links, double width) {
  std::vector<bool> is_linked(label_widths.size());
  for (const NetworkLink& link : links) is_linked[link.a] = is_linked[link.b] = true;
  std::vector<double> linked_widths;
  std::vector<double> loose_widths;
  std::vector<uint32_t> number;  // Among its kind.
  for (size_t i = 0; i < label_widths.size(); ++i) {
    std::vector<double>& kind = is_linked[i] ? linked_widths : loose_widths;
    number.push_back(kind.size());
    kind.push_back(label_widths[i]);
  }
  std::vector<NetworkLink> renumbered;
  for (const auto& [a, b, weight] : links) renumbered.push_back({number[a], number[b], weight});
  const std::vector<NodePlace> linked = PlaceLinked(linked_widths, renumbered, width);
  const std::vector<NodePlace> loose = PlaceLoose(loose_widths, BoundsOf(linked), width);

  std::vector<NodePlace> places;
  for (size_t i = 0; i < number.size(); ++i)
    places.push_back((is_linked[i] ? linked : loose)[number[i]]);
  const Box bounds = BoundsOf(places);
  const Position shift{-bounds.left, -bounds.top};
  for (NodePlace& place : places) place = {place.node.Moved(shift), place.label.Moved(shift)};
  return places;
}

}  // namespace boltzlab
