#!/usr/bin/env bash
# Runs the whole paper profile on the real corpus, and checks it against the committed reference.
# Flags go to `boltzlab reproduce`, as in: scripts/check_paper.sh --data DIR
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/reproduce.sh" --require-data --out "$root/build/paper" "$@"
"$root/build/boltzlab" check "$root/build/paper" --against "$root/results/reference/paper" \
  --junit "$root/build/paper-check.xml"
