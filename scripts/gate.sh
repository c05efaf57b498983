#!/usr/bin/env bash
# Builds a commit and the working tree, and compares their numbers, instructions, CPU time and memory.
#
#   scripts/gate.sh BASE_COMMIT [FLAGS]     see --help, and docs/regression.md
#   scripts/gate.sh GOOD_COMMIT --bisect    the commit that first needs more instructions
#   scripts/gate.sh --renew                 keeps the working tree's counts as the baseline
set -Eeuo pipefail
trap 'exit 2' ERR  # A build that fails must not read as a regression.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

gate=(env "PYTHONPATH=$root/bench" python3 -B -m gate --build "$build" --work "$build-gate")

install_packages "${build_packages[@]}" "${develop_packages[@]}" "${gate_packages[@]}"
[[ " $* " != *" --help "* && " $* " != *" -h "* ]] || exec "${gate[@]}" --help
"${gate[@]}" --check-flags "$@"  # Before anything is built.

use_tree "$root" "$build"
build test --target boltzlab boltzlab_bench
exec "${gate[@]}" "$@"
