// Judged claims as a table, and as parts of the report.
#ifndef BOLTZLAB_EXPERIMENTS_CLAIMS_LEDGER_H_
#define BOLTZLAB_EXPERIMENTS_CLAIMS_LEDGER_H_

#include <span>

#include "experiments/claims/judge.h"
#include "experiments/harness/table.h"
#include "report/document.h"

namespace boltzlab {

TableSchema ClaimsSchema();
Table ClaimsTable(std::span<const Judgement> claims);

Text Badge(Grade grade);
// Its words, as a link to the claim's evidence.
Text LinkTo(const Claim& claim, std::string words);

// Each claim's grade, statement and finding, in a line.
Checklist FindingsList(std::span<const Judgement> claims);

// By paper and role.
Section LedgerSection(std::span<const Judgement> claims);
// Each claim's rule and evidence, folded.
Section EvidenceSection(std::span<const Judgement> claims);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_CLAIMS_LEDGER_H_
