#!/usr/bin/env bash
# Runs the whole paper profile on the real corpus, and checks it against the committed reference.
# Flags go to `boltzlab reproduce`, as in: scripts/check_paper.sh --data DIR
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

"$root/scripts/reproduce.sh" --require-data --out "$build/paper" "$@"
"$build/boltzlab" check "$build/paper" --against "$root/results/reference/paper" \
  --junit "$build/paper-check.xml"
