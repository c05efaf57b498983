#!/usr/bin/env bash
# Checks format and lint, with warnings as errors: of the given files, or else of all.
# With --fix first, it formats the C++ files in place and does nothing more.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"
build=$build-lint

install_with_apt "${build_packages[@]}" "${develop_packages[@]}" "${lint_packages[@]}"
fix=false
if [[ ${1:-} == --fix ]]; then
  fix=true
  shift
fi
files=("$@")
(($#)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)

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
each '\.cc$' awk -f scripts/unused_names.awk

# The bindings are no part of the build, so they get their flags here.
each '^bindings/.*\.cc$' -I {} -P "$cores" clang-tidy-22 --quiet --config-file .clang-tidy {} -- \
  -std=c++20 -fno-caret-diagnostics -Wno-unknown-attributes -I. '-DPACKAGE_VERSION=""' \
  -isystem "$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
  -isystem /usr/share/R/include -isystem /usr/lib/R/site-library/cpp11/include
mapfile -t files < <(each . printf '%s\n' | grep -v '^bindings/' || true)

if (($#)); then
  configure develop
else
  # The build's batches stand in for the sources that they include.
  configure test
  mapfile -t batches < <(grep -oP '"file": "\K[^"]*\.cxx' "$build/compile_commands.json")
  mapfile -t files < <(ls -S "${batches[@]}" && each '\.cc$' printf '%s\n' |
    grep -vxFf <(sed -n "s|^#include \"$root/\(.*\)\"|\1|p" "${batches[@]}"))
fi
# -Wno-error: Clang would fail on GCC's flags and on libstdc++'s own headers.
each '\.(cc|cxx)$' -n 1 -P "$cores" clang-tidy-22 -p "$build" --quiet --config-file .clang-tidy \
  --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-error
echo "lint: clean"
