#!/usr/bin/env bash
# Tests the Python package with Debian's Python, against the library of scripts/test.sh.
#
# With --packages it checks the ways of getting the package instead, outside the checkout and from
# the last commit: a wheel, beside NumPy alone; and a git URL, beside conda-forge's newest
# scikit-learn, pandas and Polars. Remove build-python/ to get newer versions.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
python_packages=(python3-networkx python3-pandas python3-pytest python3-scipy python3-sklearn)
export BOLTZLAB_PROGRAM=$build/boltzlab PYTHONDONTWRITEBYTECODE=1

# run_tests PYTHON TESTS...
run_tests() { "$1" -m pytest -q -p no:cacheprovider "${@:2}"; }

quick() {
  if [[ ! -f $build/packages ]]; then
    echo "Run scripts/test.sh first." >&2
    exit 2
  elif [[ $(<"$build/packages") != apt ]]; then
    echo "The Python tests are left out: they need Debian's packages." >&2
    return
  fi
  install_with_apt "${python_packages[@]}"
  quietly cmake --build "$build" --parallel "$cores" --target boltzlab boltzlab_api
  build_python
  PYTHONPATH=$build/python run_tests /usr/bin/python3 "$root/bindings/python/tests"
}

# environment NAME PACKAGES...: from conda-forge, unless it is there already.
environment() {
  [[ -x $build-python/$1/bin/python ]] || CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$(find_conda)" create --quiet --prefix "$build-python/$1" --override-channels \
    --channel conda-forge "${@:2}" >&2
}

packages() {
  local python version tests=$root/bindings/python/tests
  BOLTZLAB_PACKAGES=apt install_packages "${build_packages[@]}" ccache git
  build release --target boltzlab
  environment newest 'python>=3.14' pip scikit-build-core pybind11 networkx pandas polars pytest \
    scikit-learn
  version=$("$build-python/newest/bin/python" -c 'import platform; print(platform.python_version())')
  environment bare "python=$version" numpy pip

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  mkdir clones
  # pip clones to a new folder each time. Built inside it, the two clones are one to ccache.
  export TMPDIR=$scratch/clones SKBUILD_BUILD_DIR=build CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1 \
    CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_BUILD_PARALLEL_LEVEL=$cores
  local from_git=(--no-build-isolation --no-index --no-cache-dir
    "git+file://$root@$(git -C "$root" rev-parse HEAD)")
  "$build-python/newest/bin/python" -m venv --system-site-packages newest
  "$build-python/bare/bin/python" -m venv --system-site-packages bare

  echo "A wheel, beside NumPy alone"
  quietly newest/bin/python -m pip wheel --no-deps "${from_git[@]}"
  quietly bare/bin/python -m pip install --no-index boltzlab-*.whl
  python=$scratch/bare/bin/python
  # Whatever it loads is in the wheel, or is on every system.
  ldd bare/lib/python*/site-packages/boltzlab/_native.*.so >libraries
  grep -q "libtbb.* => $scratch/bare/" libraries
  if grep -vE "=> $scratch/bare/|^\s(linux-vdso|\S*ld-linux|lib(c|gcc_s|m|stdc\+\+|z)\.so)" libraries; then
    echo "The wheel lacks these libraries" >&2
    exit 1
  fi
  "$python" "$tests/numpy_alone.py"

  echo "A git URL, beside the newest scikit-learn"
  quietly newest/bin/python -m pip install "${from_git[@]}"
  run_tests newest/bin/python "$tests"
  echo "python: good"
}

case ${1:-} in
  "") quick ;;
  --packages) packages ;;
  *) echo "usage: $0 [--packages]" >&2; exit 2 ;;
esac
