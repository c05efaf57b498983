#!/usr/bin/env bash
# Times `--select l1-ebic` beside R's glmnet on a CSV of 0s and 1s, and fails if they disagree.
# Usage: l1_ebic_vs_glmnet.sh [DATA]    The default is 20news/20news_w100.csv in $BOLTZLAB_DATA.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../../scripts/setup.sh"

data=${1:-${BOLTZLAB_DATA:-.}/20news/20news_w100.csv}
if [[ ! -f $data ]]; then
  echo "There is no $data. Name a CSV of 0s and 1s, or set BOLTZLAB_DATA." >&2
  exit 2
fi
install_with_apt r-cran-glmnet
install_packages "${build_packages[@]}" "${develop_packages[@]}"
build test --target l1_ebic_driver
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
  Rscript "$root/bench/peers/l1_ebic_vs_glmnet.R" "$build/bench/peers/l1_ebic_driver" "$data"
