# shellcheck shell=bash
# What the scripts share. Source it; it sets $root, $build and $cores, and defines install_packages
# and build. $BOLTZLAB_BUILD names another build folder than build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BOLTZLAB_BUILD:-$root/build}
[[ $build == /* ]] || build=$PWD/$build
# nproc obeys OMP_NUM_THREADS, which clusters often set to 1, and macOS lacks it.
cores=$(OMP_NUM_THREADS='' nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1) || { echo "$log" >&2 && return 1; }
}

# configure PRESET [CMAKE ARGUMENTS]: it uses ccache if that is there.
configure() {
  CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-$(command -v ccache)} \
    quietly cmake -S "$root" -B "$build" --preset "$@"
}

# build PRESET [BUILD ARGUMENTS]
build() {
  configure "$1"
  cmake --build "$build" --parallel "$cores" "${@:2}" >&2
}

# build_python: the package, in $build/python, for Debian's Python and the library that is built.
build_python() {
  local module=$build/python
  install_with_apt pybind11-dev python3-dev python3-numpy
  quietly cmake -G Ninja -S "$root/bindings/python" -B "$module" -DPython_EXECUTABLE=/usr/bin/python3 \
    "-DBOLTZLAB_LIBRARY=$build/api/libboltzlab.so" "-DCMAKE_CXX_FLAGS=${CI:+-Werror}"
  quietly cmake --build "$module"
  rm -rf "$module/boltzlab"
  mkdir "$module/boltzlab"
  ln -s "$root"/bindings/python/boltzlab/* "$module"/_native.*.so "$module/boltzlab"
}

# use_tree SOURCE BUILD: what configure and build work on from now on. ccache takes a file that two
# trees have in common for the same work.
use_tree() {
  root=$1 build=$2
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}

# smoke_run FOLDER: the smoke profile on the synthetic stand-in, whatever data the machine has.
smoke_run() {
  BOLTZLAB_DATA='' XDG_CACHE_HOME=$1/no-cache \
    "$build/boltzlab" reproduce --profile smoke --offline --fresh --out "$1" >/dev/null
}

# keep_run RUN FOLDER FILE...: replaces the folder with those files of a run, for committing.
keep_run() {
  rm -rf "$2"
  mkdir -p "$2"
  (cd "$1" && cp -r --parents "${@:3}" "$2")
  find "$2" -name '*.csv' -size +100k -exec gzip --best --no-name {} +
  # The figures' data and scripts are not kept.
  find "$2" -name 'report*.md' -exec sed -Ei 's/ \[Data\]\(figures.*//' {} +
}
