// A study is a declaration: its settings, the tasks that make its tables, and what those
// tables say. The runner owns seeds, threads, caching and files. Claims, figures and sentences are
// functions of the tables alone, so a report can be redrawn without computing.
//
// To add one, define `Study boltzlab::NAME::MakeStudy()` in a folder NAME and list it in
// registry.cc.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_STUDY_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_STUDY_H_

#include <functional>
#include <string>
#include <vector>

#include "experiments/claims/claim.h"
#include "experiments/harness/settings.h"
#include "experiments/harness/table.h"
#include "report/document.h"

namespace boltzlab {

class DataCatalog;
class Plan;

// What a finished run holds. A study is only shown results that have all of its tables.
struct Results {
  Settings settings;
  Tables tables;
  Table timing;  // See TimingTable.
};

struct Study {
  std::string name;
  std::vector<Setting> settings;  // Each key starts with the name and a dot.
  std::vector<TableSchema> tables;
  // Adds the tasks, and one Output for each table. Throws InputError if settings conflict.
  std::function<void(const Settings&, DataCatalog&, Plan&)> plan;
  std::function<std::vector<Claim>(const Results&)> claims;  // May be empty.
  // A sentence or two, and perhaps a small table, for the terminal.
  std::function<std::vector<Block>(const Results&)> headline;
  std::function<Section(const Results&)> section;  // Of the report.
  Profile least_profile = Profile::kSmoke;         // A smaller one runs it only if it is named.
  // One panel, to stand on the first screen for the paper of its claims. May be empty.
  std::function<Figure(const Results&)> emblem;
};

// The section of a study that repeats part of a paper. The report lists the study's claims at the
// end of what was found.
struct Article {
  std::string id;
  std::string title;
  std::string paper_says;
  std::string we_did;
  std::vector<Block> shown;
  std::vector<Block> we_found;

  Section ToSection() const;
};

// In the order of the report.
std::vector<Study> AllStudies();

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_STUDY_H_
