#!/usr/bin/env bash
# Runs the guards that are too slow for every commit: those that are named, or else all.
#
#   paper      the paper profile against its reference; downloads the corpus unless $BOLTZLAB_DATA has it
#   packages   the .deb, find_package and FetchContent
#   python     the Python package from a wheel and from a git URL, with the newest scikit-learn
#   r          R CMD check of the R package's tarball, and an install from a git URL
#   sanitize   the tests under AddressSanitizer and UBSan
#   arm        the kernels' tests on 64-bit Arm, under qemu
#   gcc        scripts/test.sh with conda-forge's newest GCC and libraries
#   clang      the same with its newest Clang
#
# A failure does not stop the others. Remove build-gcc/ and build-clang/ to get newer versions.
set -euo pipefail
cd "$(dirname "$0")/.."

guard() {
  case $1 in
    paper) scripts/check_paper.sh ;;
    packages) scripts/test_package.sh ;;
    python) scripts/test_python.sh --packages ;;
    r) scripts/test_r.sh --packages ;;
    sanitize) scripts/test.sh --sanitize ;;
    arm) scripts/test_arm.sh ;;
    gcc) CXX=g++ BOLTZLAB_PACKAGES=conda BOLTZLAB_BUILD=build-gcc scripts/test.sh ;;
    clang) CXX=clang++ BOLTZLAB_PACKAGES=conda BOLTZLAB_BUILD=build-clang scripts/test.sh ;;
  esac
}

all=(paper packages python r sanitize arm gcc clang)
(($#)) || set -- "${all[@]}"
for name in "$@"; do
  [[ " ${all[*]} " == *" $name "* ]] || { echo "There is no guard $name, only: ${all[*]}" >&2; exit 2; }
done

export CI=true
status=0 summary=''
for name in "$@"; do
  echo "== $name"
  start=$SECONDS verdict=passed
  guard "$name" || verdict=FAILED status=1
  summary+="$name $verdict in $((SECONDS - start)) s"$'\n'
done
printf '%s' "$summary"
exit "$status"
