// Lines, symbols and text, as SVG. Every figure is drawn on this. y runs downwards.
#ifndef BOLTZLAB_REPORT_CANVAS_H_
#define BOLTZLAB_REPORT_CANVAS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

// Every figure is as wide as a journal's page. One of this many units has 11-unit text at 8 points.
inline constexpr double kFigureMillimetres = 180;
inline constexpr double kFigureWidth = 680;
inline constexpr double kTextSize = 11;
inline constexpr double kBoldSize = 12.5;  // What bold text of that size is measured as.

struct Position {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Box Around(Position centre, double width, double height);
  double width() const { return right - left; }
  double height() const { return bottom - top; }
  Position centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  Box Moved(Position by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
  Box With(const Box& other) const;  // The least that holds both.
  bool Overlaps(const Box& other, double gap = 0) const;
};

struct Pen {
  std::string_view colour = "#333333";
  double width = 0.8;
  bool dashed = false;
  double opacity = 1;
};

inline constexpr Pen kGridPen{"#e4e4e4", 0.6};

enum class Shape : uint8_t { kCircle, kDiamond, kTriangle, kSquare };

struct Symbol {
  Shape shape = Shape::kCircle;
  std::string_view fill = "#ffffff";
  std::string_view outline = "#333333";
};

// For the nth group or index. Colour-blind readers can tell the colours apart, and the shapes stay
// apart in grey.
Symbol NthSymbol(size_t index);

enum class Anchor : uint8_t { kStart, kMiddle, kEnd };

struct TextStyle {
  Anchor anchor = Anchor::kMiddle;
  double size = kTextSize;
  bool bold = false;
  bool halo = false;     // White around the letters, for text over lines.
  bool upwards = false;  // Turned a quarter to the left.
};

// An entry of a legend.
struct KeyEntry {
  std::string label;
  std::optional<Symbol> symbol;
  std::optional<Pen> line;
};

class Canvas {
 public:
  explicit Canvas(double width = kFigureWidth) : width_(width) {}

  double width() const { return width_; }

  void Stroke(const std::vector<Position>& path, const Pen& pen);
  void Fill(const std::vector<Position>& outline, std::string_view colour, double opacity = 1);
  void Fill(const Box& box, std::string_view colour);
  // An image of `columns` pixels a line, with shades from 0 for black to 1 for white.
  void Pixels(const Box& box, size_t columns, std::span<const double> shades);
  // It stays within 1.3 times `radius` of `at`.
  void Stamp(Position at, const Symbol& symbol, double radius);
  // `at` is halfway up the letters. The text is never taken for markup.
  void Write(Position at, std::string_view text, const TextStyle& style = {});
  // In centred lines from `top` down. Returns where they end.
  double Key(std::span<const KeyEntry> entries, double top, double size = kTextSize) {
    return KeyBelow(entries, {0, top, width_, top}, size);
  }
  double KeyBelow(std::span<const KeyEntry> entries, const Box& box, double size = kTextSize);

  std::string Svg(double height) const;

 private:
  double width_;
  std::string elements_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_CANVAS_H_
