// A finished run as a report of three pages, and as a closing summary for a terminal.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_ARTICLE_H_
#define BOLTZLAB_EXPERIMENTS_RUN_ARTICLE_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "experiments/run/findings.h"
#include "report/document.h"

namespace boltzlab {

// The names of the pages' files, without .html or .md.
inline constexpr const char* kArticlePage = "report";
inline constexpr const char* kEvidencePage = "report-evidence";
inline constexpr const char* kTimingPage = "report-timing";

// By name. A run that tests no claim of the papers has no article, and its evidence comes first.
std::map<std::string, Document> ReportOf(const FinishedRun& run);

// Each study's headline and time, the grades, and the article's first screen.
std::string SummaryOf(const FinishedRun& run);

// For each paper of which the run has a claim: what it says and what we found, in plain words.
std::vector<Section> FirstScreen(const FinishedRun& run, std::span<const Judgement> claims);

// The claims of the study `layers`: the run's own if it has any, and else the stored run's.
Table LayerClaims(std::span<const Judgement> claims);

// Each study in full, every claim with its evidence, the settings and the provenance.
std::vector<Section> EvidenceSections(const FinishedRun& run, std::span<const Judgement> claims);

// Why the conclusions of this run are less than they could be.
std::vector<std::string> Caveats(const FinishedRun& run);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_ARTICLE_H_
