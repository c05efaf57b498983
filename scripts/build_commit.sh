#!/usr/bin/env bash
# Builds a commit beside the working tree, through ccache, and prints the build folder.
#   scripts/build_commit.sh COMMIT PRESET [TARGETS besides the program]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

commit=$(git -C "$root" rev-parse --verify --quiet --end-of-options "$1^{commit}") ||
  { echo "'$1' is no commit of this repository" >&2; exit 2; }
# A repository of its own, in which a checkout touches only the files that differ.
tree=$build-gate/base
git init --quiet "$tree"
git -C "$tree" fetch --quiet --depth 1 "$root" "$commit"
git -C "$tree" checkout --quiet --force --detach "$commit"
use_tree "$tree" "$tree/build"
build "$2" --target boltzlab "${@:3}"
echo "$build"
