// The paragraph that says how a result was made, for the methods section of a paper.
#ifndef BOLTZLAB_REPORT_METHODS_H_
#define BOLTZLAB_REPORT_METHODS_H_

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "report/document.h"

namespace boltzlab {

// In the order of a list of references.
enum class CitedPaper : uint8_t {
  kFalseDiscoveries,
  kConditionalPermutation,
  kBootnet,
  kQgraph,
  kBridges,
  kExpectedInfluence,
  kIsingFit,
  kNetworkComparison,
  kDebiasing,
  kStepDown,
  kConfidence,
};

class MethodsParagraph {
 public:
  // It begins with the data, and with how the models were fitted: one, or one for each group. They
  // must have their FitRecord, with the same options.
  MethodsParagraph(const DataTable& data, std::span<const NamedModel* const> models);

  // "(Author, year)". The paper joins the references.
  std::string Cite(CitedPaper paper);
  void Add(std::string sentence) { sentences_.push_back(std::move(sentence)); }
  void AddCentralities(bool bridges);

  std::string AsText() const;
  Section AsSection() const;

 private:
  void AddSelection(const FitRecord& record, bool hidden);
  std::string Body() const;

  std::vector<std::string> sentences_;
  std::string last_sentence_;
  std::set<CitedPaper> cited_;
};

// Whether its weights are the lasso's own estimates.
bool IsShrunken(const NamedModel& model);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_METHODS_H_
