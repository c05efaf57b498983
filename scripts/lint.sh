#!/usr/bin/env bash
# Checks format and lint, with warnings as errors: of the given files, or else of all.
# With --fix first, it formats the C++ files in place and does nothing more.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages "${build_packages[@]}" "${develop_packages[@]}" "${lint_packages[@]}"
fix=false
if [[ ${1:-} == --fix ]]; then
  fix=true
  shift
fi
files=("$@")
((${#files[@]})) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)

# each PATTERN COMMAND...: runs the command on the files whose names match, if there are any.
each() {
  printf '%s\n' "${files[@]}" | { grep -E "$1" || true; } | xargs -r -d '\n' "${@:2}"
}

if $fix; then
  each '\.(cc|h)$' clang-format-19 -i
  exit
fi
each '\.(cc|h)$' clang-format-19 --dry-run --Werror
each '\.(sh|sbatch)$|^\.ci/run$' shellcheck --external-sources
each '\.py$' flake8 --max-line-length 100
mapfile -t sources < <(each '\.py$' printf '%s\n' | grep -v '_test\.py$' || true)
((${#sources[@]} == 0)) || mypy --strict --ignore-missing-imports "${sources[@]}"
configure develop
# -Wno-error: under BOLTZLAB_WERROR, Clang would fail on GCC's flags and on libstdc++'s own headers.
each '\.cc$' -n 1 -P "$(nproc)" clang-tidy-22 -p build --quiet --extra-arg=-fno-caret-diagnostics \
  --extra-arg=-Wno-error
echo "lint: clean"
