#!/usr/bin/env bash
# Runs the studies that go beyond the papers, and keeps their reports and tables in results/.
# They need the benchmark sets and MNIST: scripts/renew_studies.sh DATA_FOLDER [STUDY...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

(($#)) || { echo "usage: $0 DATA_FOLDER [likelihood] [layers]" >&2; exit 2; }
data=$(realpath "$1")
studies=("${@:2}")
((${#studies[@]})) || studies=(likelihood layers)

for study in "${studies[@]}"; do
  "$root/scripts/reproduce.sh" --profile deep --only "$study" --offline --data "$data" \
    --out "$build/studies/$study"
  mapfile -t drawings < <(cd "$build/studies/$study" && printf '%s\n' figures/*.svg)
  keep_run "$build/studies/$study" "$root/results/$study" run.json timing.csv tables report{,-timing}.md "${drawings[@]}"
done
echo "Bring docs/models.md up to date, and commit results/."
