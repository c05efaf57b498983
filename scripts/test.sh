#!/usr/bin/env bash
# Installs what is missing, builds, runs every test, and checks a smoke run against its reference.
# With --sanitize, it runs the tests under AddressSanitizer and UBSan instead.
# Tests that need the public data are skipped unless $BOLTZLAB_DATA names a folder that has it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

# These repeat code that other tests run, so often that a sanitizer would take minutes over them.
long='HoldsItsLevel|ThePlainRbmBeats|TheRealCorpusGives|KillsAtTwenty|TablesDoNotDependOnThreads'
case ${1:-} in
  "") preset=test skipped='^$' ;;
  --sanitize) preset=sanitize skipped="$long|ReportInABrowser" build=$build-sanitize ;;
  *) echo "usage: $0 [--sanitize]" >&2; exit 2 ;;
esac
[[ -z ${BOLTZLAB_DATA:-} ]] || BOLTZLAB_DATA=$(realpath "$BOLTZLAB_DATA")
cd "$root"

# Other systems with apt, such as Ubuntu, have no Chromium package that the test can drive.
grep -qsx ID=debian /etc/os-release || test_packages=()
install_packages "${build_packages[@]}" "${develop_packages[@]}" "${test_packages[@]}"
if [[ $packages != apt || ${#test_packages[@]} == 0 ]]; then
  echo "The test of the report in a browser is left out: it needs Debian's Chromium." >&2
  skipped+='|ReportInABrowser'
fi
# A newer compiler's new warning should stop CI, and not a user.
configure "$preset" "-DBOLTZLAB_WERROR=${CI:-OFF}"
cmake --build "$build" --parallel "$cores"
ctest --test-dir "$build" --parallel "$cores" --progress --output-on-failure --no-tests=error \
  --timeout 900 --exclude-regex "$skipped"
[[ $preset == test ]] || exit 0

smoke_run "$build/smoke"
reference=results/reference/smoke
# Only kernels of the reference's family give its very bits.
family() { grep '"kernel_family"' "$1/run.json"; }
check=("$build/boltzlab" check "$build/smoke" --against "$reference")
[[ $(family "$build/smoke") == "$(family "$reference")" ]] || check+=(--statistical)
"${check[@]}"
