# shellcheck shell=bash
# What the scripts share. Source it; it sets $root and defines install_packages and build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian 12 packages, by what needs them.
# shellcheck disable=SC2034  # Each script picks the lists it needs.
{
  build_packages=(g++ cmake ninja-build pkg-config libboost-dev libcereal-dev libcli11-dev
    libarchive-dev libcurl4-openssl-dev libeigen3-dev libfmt-dev libhwy-dev liblbfgs-dev libssl-dev
    libtbb-dev libtomlplusplus-dev libutf8proc-dev nlohmann-json3-dev zlib1g-dev ca-certificates
    gnuplot-nox)
  develop_packages=(libgtest-dev libgmock-dev libbenchmark-dev libopenmpi-dev openmpi-bin)
  test_packages=(chromium chromium-driver python3-selenium)
  packaging_packages=(dpkg-dev file git)
  fuzz_packages=(clang-19 libclang-rt-19-dev)
  # Unlike its predecessors, clang-tidy 22 skips system headers, which makes it five times faster.
  lint_packages=(clang-format-19 clang-tidy-22 shellcheck flake8 mypy git)
}

is_installed() {
  # Any build of gnuplot will do.
  if [[ $1 == gnuplot-nox ]] && command -v gnuplot >/dev/null; then return; fi
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of its arguments that are missing. Without apt, it lists them and carries on.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. Make sure it has the equivalents of these Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. Ask an administrator to run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure PRESET [CMAKE ARGUMENTS]: quiet unless it fails. It uses ccache if that is there.
configure() {
  local log cache=()
  if command -v ccache >/dev/null; then cache=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  log=$(cd "$root" && cmake --preset "$@" "${cache[@]}" 2>&1) || { echo "$log" >&2; return 1; }
}

# build PRESET [BUILD ARGUMENTS]
build() {
  configure "$1"
  (cd "$root" && cmake --build --preset "$@" --parallel "$(nproc)") >&2
}

# smoke_run FOLDER: the smoke profile on the synthetic stand-in, whatever data the machine has.
smoke_run() {
  BOLTZLAB_DATA='' XDG_CACHE_HOME=$1/no-cache \
    "$root/build/boltzlab" reproduce --profile smoke --offline --fresh --out "$1" >/dev/null
}
