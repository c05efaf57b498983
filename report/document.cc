#include "report/document.h"

namespace boltzlab {

std::vector<const Figure*> Document::Figures() const {
  std::vector<const Figure*> figures;
  for (const std::vector<Section>* part : {&summaries, &sections}) {
    for (const Section& section : *part) {
      for (const Block& block : section.blocks) {
        if (const auto* figure = std::get_if<Figure>(&block)) figures.push_back(figure);
      }
    }
  }
  return figures;
}

}  // namespace boltzlab
