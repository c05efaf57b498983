#!/usr/bin/env bash
# Times `compare` and `stability` beside the same loops over R's glmnet, and fails if they disagree.
# Usage: resampling_vs_glmnet.sh [DATA [REPEATS]]
# The defaults are user-files/ADHD.csv in $BOLTZLAB_DATA, and 1000, which takes glmnet minutes.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../../scripts/setup.sh"

data=${1:-${BOLTZLAB_DATA:-.}/user-files/ADHD.csv}
if [[ ! -f $data ]]; then
  echo "There is no $data. Name a CSV of 0s and 1s with a column 'group', or set BOLTZLAB_DATA." >&2
  exit 2
fi
install_with_apt r-cran-glmnet r-cran-jsonlite
install_packages "${build_packages[@]}" "${develop_packages[@]}"
build test --target boltzlab
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
  Rscript "$root/bench/peers/resampling_vs_glmnet.R" "$build/boltzlab" "$data" "${2:-1000}"
