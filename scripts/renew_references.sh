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
  rm -rf "$reference"/{tables,figures}
  mkdir -p "$reference"
  (cd "$build/$1" && cp -r --parents "${@:2}" "$root/$reference")
}
renew smoke run.json timing.csv tables
# To stay small, it has no trace, and only the SVG of each figure; `boltzlab report` draws the rest.
mapfile -t drawings < <(cd "$build/paper" && printf '%s\n' figures/*.svg)
renew paper run.json timing.csv tables report.html report.md "${drawings[@]}"
scripts/lock_versions.sh
echo "Read the differences above, bring the README's figures up to date, and commit results/reference."
