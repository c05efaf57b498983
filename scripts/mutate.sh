#!/usr/bin/env bash
# Plants bugs in a copy of the working tree, one at a time, and says which guard catches each.
#
#   scripts/mutate.sh [NAMES] [FLAGS]     see --help, and docs/regression.md
set -Eeuo pipefail
trap 'exit 2' ERR  # A build that fails must not read as a bug that was missed.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

copy=$build-mutants/source
mutate=(env "PYTHONPATH=$root/bench" python3 -B -m mutation --tree "$copy" --jobs "$cores")

install_packages "${build_packages[@]}" "${develop_packages[@]}" "${gate_packages[@]}"
[[ " $* " != *" --help "* && " $* " != *" -h "* ]] || exec "${mutate[@]}" --help
files=$("${mutate[@]}" --print-files "$@")  # It refuses bad flags before anything is built.

# The copy is made anew and dated now, so no bug of an interrupted run lingers in it or its build.
mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --files-from - --ignore-failed-read -c | tar -C "$copy" -xm

use_tree "$copy" "$copy/build"
configure test "-DBOLTZLAB_APART=$files"
exec "${mutate[@]}" "$@"
