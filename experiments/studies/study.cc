#include "experiments/studies/study.h"

namespace boltzlab {

Section Article::ToSection() const {
  Section section{id,
                  title,
                  {Heading{"What the paper says"}, Paragraph{paper_says}, Heading{"What we did"},
                   Paragraph{we_did}}};
  section.blocks.insert(section.blocks.end(), shown.begin(), shown.end());
  section.blocks.emplace_back(Heading{"What we found"});
  section.blocks.insert(section.blocks.end(), we_found.begin(), we_found.end());
  return section;
}

}  // namespace boltzlab
