#!/usr/bin/env bash
# Checks the R package. It needs Debian 12.
#
#   (nothing)    its tests, the examples of its help pages, and lintr, against the library and the
#                program of scripts/test.sh
#   --packages   the ways of getting it, outside the checkout: `R CMD check` of its tarball, with the
#                tests that need qgraph and haven; and an install from the git URL of the last commit
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

r_packages=(r-base-core r-cran-cpp11 r-cran-testthat make)
case ${1:-} in
  "") r_packages+=(r-cran-lintr) ;;
  --packages) r_packages+=(r-cran-haven r-cran-qgraph r-cran-remotes ccache git) ;;
  *) echo "usage: $0 [--packages]" >&2; exit 2 ;;
esac
install_with_apt "${build_packages[@]}" "${develop_packages[@]}" "${r_packages[@]}"
[[ -f $build/build.ninja ]] || configure test
cmake --build "$build" --parallel "$cores" --target boltzlab boltzlab_api >&2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir library
export BOLTZLAB_PROGRAM=$build/boltzlab BOLTZLAB_R_PAGE=$root/docs/r.md R_LIBS=$scratch/library
export CMAKE_BUILD_PARALLEL_LEVEL=$cores LC_ALL=C.UTF-8
# R CMD check and remotes would ask CRAN for its list of packages.
mkdir -p repository/src/contrib
touch repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$scratch/repository'))" >profile
export R_PROFILE_USER=$scratch/profile

quietly R CMD build "$root/bindings/r"

if (($# == 0)); then
  BOLTZLAB_LIBRARY=$build/api/libboltzlab.so quietly R CMD INSTALL boltzlab_*.tar.gz
  tar -xf boltzlab_*.tar.gz
  Rscript -e 'testthat::test_dir("boltzlab/tests/testthat", package = "boltzlab",
                                 load_package = "installed", reporter = "check",
                                 stop_on_warning = TRUE)'
  quietly Rscript -e 'options(warn = 2)
    for (page in dir("boltzlab/man"))
      example(sub(".Rd$", "", page), "boltzlab", character.only = TRUE)'
  Rscript -e 'lints <- lintr::lint_package(commandArgs(TRUE))
    print(lints)
    quit(status = length(lints) > 0)' "$root/bindings/r"
  echo "R: good"
  exit
fi

# The second build is of the same sources, in another folder.
export TMPDIR=$scratch CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1 CMAKE_CXX_COMPILER_LAUNCHER=ccache

echo "R CMD check of the tarball"
BOLTZLAB_R_PEERS=true R CMD check --no-manual boltzlab_*.tar.gz ||
  { cat boltzlab.Rcheck/00install.out >&2 && exit 1; }
if grep -E '^Status: .*WARNING' boltzlab.Rcheck/00check.log; then exit 1; fi
grep -F '| SKIP 0 |' boltzlab.Rcheck/tests/testthat.Rout

echo "From the git URL"
quietly Rscript -e 'remotes::install_git(commandArgs(TRUE), subdir = "bindings/r", git = "external",
                                         dependencies = FALSE)' "file://$root"
Rscript -e 'library(boltzlab, lib.loc = "library")
  truth <- boltz_load(system.file("extdata", "symptoms.json", package = "boltzlab"))
  model <- print(boltz_fit(simulate(truth, 5000, seed = 1)))
  stopifnot(max(abs(model[["weiadj"]] - truth[["weiadj"]])) < 0.4)'

echo "Without a library that it needs"
if PKG_CONFIG_LIBDIR=$scratch R CMD INSTALL boltzlab_*.tar.gz >log 2>&1; then exit 1; fi
grep 'apt-get install .*libutf8proc-dev' log
echo "R packages: good"
