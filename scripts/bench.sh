#!/usr/bin/env bash
# Builds and runs the benchmarks, and prints their tables in Markdown.
#
#   scripts/bench.sh [PART]... [FLAGS]     see --help
#   scripts/bench.sh --install-peers       faiss, NumPy, PyTorch and scikit-learn, by micromamba
#   scripts/bench.sh glmnet [DATA]         l1-ebic beside R's glmnet, which it installs
#   scripts/bench.sh resampling [DATA [N]] compare and stability beside N loops over glmnet
#   scripts/bench.sh compare OLD NEW       faster, slower, same or inconclusive
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

peers=${BOLTZLAB_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/boltzlab/peers}

# Two environments, because the only faiss that conda-forge builds with AVX2 needs an older NumPy.
# On AMD processors OpenBLAS is about twice as fast as MKL.
install_peers() {
  if ! command -v micromamba >/dev/null; then
    echo "There is no micromamba. Install the peers in any Python, and name it with --python." >&2
    exit 2
  fi
  local create=(micromamba create --yes --channel conda-forge 'libblas=*=*openblas')
  "${create[@]}" --prefix "$peers/current" \
    python=3.12 faiss-cpu numpy pytorch-cpu scikit-learn threadpoolctl
  "${create[@]}" --prefix "$peers/faiss-avx2" faiss-cpu=1.7.4 libfaiss-avx2 'numpy<2'
}

# beside_glmnet SCRIPT PROGRAM DATA [ARGUMENTS]: fails if the two answers disagree.
beside_glmnet() {
  if [[ ! -f $3 ]]; then
    echo "There is no $3. Name a CSV of 0s and 1s, or set BOLTZLAB_DATA." >&2
    exit 2
  fi
  install_with_apt r-cran-glmnet r-cran-jsonlite
  install_packages "${build_packages[@]}" "${develop_packages[@]}"
  build test --target "${2##*/}"
  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 exec Rscript "$root/bench/peers/$1" "$build/$2" "${@:3}"
}

data=${BOLTZLAB_DATA:-.}
case ${1:-} in
  --install-peers) install_peers; exit ;;
  glmnet) beside_glmnet l1_ebic_vs_glmnet.R bench/peers/l1_ebic_driver \
    "${2:-$data/20news/20news_w100.csv}" ;;
  resampling) beside_glmnet resampling_vs_glmnet.R boltzlab \
    "${2:-$data/user-files/ADHD.csv}" "${3:-1000}" ;;
  compare) exec python3 -B "$root/bench/compare.py" "${@:2}" ;;
  -h | --help) exec python3 -B "$root/bench/report.py" --help ;;
esac

install_packages "${build_packages[@]}" "${develop_packages[@]}" python3
build test --target boltzlab boltzlab_bench

pythons=()
for python in "$peers"/*/bin/python python3; do
  if "$python" -c 'import numpy' 2>/dev/null; then pythons+=(--python "$python"); fi
done
if [[ ! -d $peers && " $* " != *" --python"* ]] && command -v micromamba >/dev/null; then
  echo "For the comparisons with other programs, first run: scripts/bench.sh --install-peers" >&2
fi
exec python3 -B "$root/bench/report.py" "${pythons[@]}" "$@"
