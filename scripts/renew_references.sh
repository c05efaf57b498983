#!/usr/bin/env bash
# Runs the smoke and paper profiles and makes them the references. Flags go to the paper run, which
# needs the real corpus: scripts/renew_references.sh --data DIR
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

"$root/scripts/reproduce.sh" --require-data --fresh --out "$build/paper" "$@"
cd "$root"
install_packages "${build_packages[@]}"
smoke_run "$build/smoke"

# renew PROFILE FILE...
renew() {
  local reference=results/reference/$1
  if [[ -e $reference/run.json ]]; then
    echo "The new $1 run against the old reference:"
    "$build/boltzlab" check "$build/$1" --against "$reference" --statistical || true
  fi
  keep_run "$build/$1" "$root/$reference" "${@:2}"
}
renew smoke run.json timing.csv tables
# To stay small, it has no trace and no web page, and of the figures only the summaries and the
# specification curves.
mapfile -t drawings < <(cd "$build/paper" && printf '%s\n' figures/{summary,curve}_*.svg)
renew paper run.json timing.csv tables report{,-evidence,-timing}.md "${drawings[@]}"
sed -Ei '/^!\[(summary|curve)_/!s/^!\[.*/(To draw this figure: boltzlab report results\/reference\/paper)/' \
  results/reference/paper/report-*.md
# The README's summary is the article's first screen.
sed -E '1,2d; /^See also/,$d; s/^##/###/; s/\(report-/(results\/reference\/paper\/report-/g' \
  results/reference/paper/report.md >"$build/summary.md"
sed -i -e '/^<!-- summary -->/,/^<!-- end of summary -->/{//!d}' \
  -e "/^<!-- summary -->/r $build/summary.md" README.md
scripts/lock_versions.sh
echo "Read the differences above, bring the README's figures up to date, and commit results/reference."
