#!/usr/bin/env bash
# Checks the ways of getting boltzlab, outside the checkout: the .deb, with the example built by
# find_package; and the example built by FetchContent from the last commit.
# The package is unpacked into a scratch folder. With --install it is really installed, which needs
# root, and is removed again.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
build=$build-package

BOLTZLAB_PACKAGES=apt install_packages "${build_packages[@]}" "${packaging_packages[@]}"
build package --target boltzlab boltzlab_api
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# quietly COMMAND...: shows its output only if it fails.
quietly() { "$@" >log 2>&1 || { cat log >&2 && return 1; }; }

# check_example FOLDER CMAKE ARGUMENTS...: it must find an edge of the model behind the data.
check_example() {
  quietly cmake -G Ninja -S "$prefix/share/doc/boltzlab/examples/fit_and_sample" -B "$@"
  quietly cmake --build "$1" --parallel "$cores"
  quietly "$1/fit_and_sample" data.csv
  grep '^insomnia -- fatigue: [12]\.' log
}

quietly cpack --config "$build/CPackConfig.cmake" -B package
deb=(package/boltzlab_*.deb)
dpkg-deb --field "${deb[0]}" Depends | grep libtbb
if [[ ${1:-} == --install ]]; then
  if is_installed boltzlab; then
    echo "boltzlab is installed already, and this check would remove it" >&2
    exit 2
  fi
  trap 'dpkg --purge boltzlab >/dev/null; rm -rf "$scratch"' EXIT
  quietly dpkg --install "${deb[0]}"
  prefix=/usr
else
  dpkg-deb --extract "${deb[0]}" unpacked
  prefix=$scratch/unpacked/usr
fi

echo "The program from the .deb"
boltzlab=$prefix/bin/boltzlab
"$boltzlab" --version
quietly "$boltzlab" reproduce --profile smoke --offline --out results
test -s results/report.html
"$boltzlab" sample "$prefix/share/doc/boltzlab/examples/symptoms.json" -n 2000 >data.csv
quietly "$boltzlab" fit data.csv -o model.json --report report.html
quietly "$boltzlab" score model.json data.csv
grep '^log_likelihood: -[23]\.' log

if [[ $(uname -m) == x86_64 ]]; then
  echo "The same program on older CPUs"
  nm --demangle "$build/boltzlab" >symbols
  for target in AVX3_DL AVX3 AVX2 SSE4; do grep -q "boltzlab::N_$target::" symbols; done
  for cpu_and_kernels in Haswell:AVX2 Westmere:SSE4 'qemu64:(SCALAR|EMU128|SSE2)'; do
    quietly qemu-x86_64 -cpu "${cpu_and_kernels%:*}" "$boltzlab" reproduce --profile smoke --offline \
      --only fid --out emulated
    grep -E "kernels ${cpu_and_kernels#*:}," log
  done
fi

echo "The example, by find_package"
check_example found "-DCMAKE_PREFIX_PATH=$prefix"

echo "The example, by FetchContent"
check_example fetched "-DBOLTZLAB_GIT=file://$root" "-DBOLTZLAB_GIT_TAG=$(git -C "$root" rev-parse HEAD)"
echo "packages: good"
