#!/usr/bin/env bash
# Builds and runs the benchmarks, and prints their tables in Markdown.
#
#   scripts/bench.sh [PART]... [FLAGS]     see --help
#   scripts/bench.sh --install-peers       faiss, NumPy, PyTorch and scikit-learn, by micromamba
#   scripts/bench.sh glmnet [DATA]         l1-ebic beside R's glmnet, which it installs
#   scripts/bench.sh resampling [DATA]     compare and stability beside loops over glmnet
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

case ${1:-} in
  --install-peers) install_peers; exit ;;
  glmnet) exec "$root/bench/peers/l1_ebic_vs_glmnet.sh" "${@:2}" ;;
  resampling) exec "$root/bench/peers/resampling_vs_glmnet.sh" "${@:2}" ;;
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
