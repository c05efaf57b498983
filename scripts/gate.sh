#!/usr/bin/env bash
# Builds a commit and the working tree, and compares their numbers, CPU time and peak memory.
#
#   scripts/gate.sh BASE_COMMIT [FLAGS]     see --help, and docs/regression.md
set -Eeuo pipefail
trap 'exit 2' ERR  # A build that fails must not read as a regression.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

tree=$root work=$build-gate
gate=(env "PYTHONPATH=$root/bench" python3 -B -m gate --build "$build" --work "$work")

install_packages "${build_packages[@]}" "${develop_packages[@]}" "${gate_packages[@]}"
[[ " $* " != *" --help "* && " $* " != *" -h "* ]] || exec "${gate[@]}" --help
base=$("${gate[@]}" --print-base "$@")  # It refuses bad flags before anything is built.

# A repository of its own, in which a checkout touches only the files that differ.
git init --quiet "$work/base"
git -C "$work/base" fetch --quiet --depth 1 "$tree" "$base"
git -C "$work/base" checkout --quiet --force --detach "$base"

use_tree "$tree" "$build"
build test --target boltzlab boltzlab_bench
use_tree "$work/base" "$work/base/build"
build test --target boltzlab boltzlab_bench
exec "${gate[@]}" "$@"
