#!/usr/bin/env bash
# Builds and runs the benchmarks, and prints their tables in Markdown.
#
#   scripts/bench.sh matrix [FLAGS]            whole jobs through every interface; see its --help
#   scripts/bench.sh [targets] [FLAGS]         the kernels and learners; see --help
#   scripts/bench.sh --install-peers           glmnet by apt, and the others by micromamba
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

peers=${BOLTZLAB_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/boltzlab/peers}

# Two environments, because the only faiss that conda-forge builds with AVX2 needs an older NumPy.
# On AMD processors OpenBLAS is about twice as fast as MKL.
install_peers() {
  install_with_apt r-cran-glmnet r-cran-jsonlite
  if ! command -v micromamba >/dev/null; then
    echo "There is no micromamba. Install the peers in any Python, and name it with --python." >&2
    exit 2
  fi
  local create=(micromamba create --yes --channel conda-forge 'libblas=*=*openblas' pandas)
  "${create[@]}" --prefix "$peers/current" \
    python=3.12 faiss-cpu numpy pyagrum pytorch-cpu scikit-learn threadpoolctl
  "${create[@]}" --prefix "$peers/faiss-avx2" faiss-cpu=1.7.4 libfaiss-avx2 'numpy<2'
}

# build_for INTERFACES...: the matrix calls this once it has checked its flags.
build_for() {
  install_with_apt gnuplot-nox python3-pandas
  install_packages "${build_packages[@]}" "${develop_packages[@]}"
  build test --target boltzlab library_call
  [[ " $* " != *" python "* ]] || build_python
  [[ " $* " == *" r "* ]] || return 0
  install_with_apt r-base-core r-cran-cpp11 make
  mkdir -p "$build/r"
  BOLTZLAB_LIBRARY=$build/api/libboltzlab.so quietly R CMD INSTALL --clean -l "$build/r" "$root/bindings/r"
}

pythons=()
for python in "$peers"/*/bin/python /usr/bin/python3; do
  if "$python" -c 'import numpy' 2>/dev/null; then pythons+=(--python "$python"); fi
done
case ${1:-} in
  --install-peers) install_peers; exit ;;
  --build-for) build_for "${@:2}"; exit ;;
  matrix) PYTHONPATH=$root/bench exec python3 -B -m matrix --build "$build" "${pythons[@]}" "${@:2}" ;;
  targets) shift ;;
  -h | --help) exec python3 -B "$root/bench/targets.py" --help ;;
esac

install_packages "${build_packages[@]}" "${develop_packages[@]}" python3
build test --target boltzlab_bench
exec python3 -B "$root/bench/targets.py" --build "$build" "${pythons[@]}" "$@"
