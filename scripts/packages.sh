# shellcheck shell=bash
# Gets the compiler and the libraries. scripts/setup.sh sources it.
#
# $BOLTZLAB_PACKAGES says from where. Left unset, it is what the build folder had last time, or else
# the first of these that can be used:
#   apt      the system's packages, from Debian 12 on; installing them needs root
#   conda    environment.yml, put into the build folder by micromamba, mamba or conda
#   locked   the same, with the exact versions of environment.lock.yml
#   none     what is there already, such as a cluster's modules

# Debian 12 packages, by what needs them.
# shellcheck disable=SC2034,SC2154  # Each script picks its lists, and setup.sh sets the folders.
{
  build_packages=(g++ cmake ninja-build pkg-config libboost-dev libcereal-dev
    libcli11-dev libarchive-dev libcurl4-openssl-dev libeigen3-dev libfmt-dev libhwy-dev
    libpugixml-dev libreadstat-dev libssl-dev libtbb-dev libtomlplusplus-dev libutf8proc-dev
    nlohmann-json3-dev zlib1g-dev ca-certificates librsvg2-bin)
  develop_packages=(libgtest-dev libgmock-dev libbenchmark-dev libopenmpi-dev openmpi-bin)
  test_packages=(chromium chromium-driver gnuplot-nox python3-selenium)
  gate_packages=(ccache git gnuplot-nox python3 valgrind)
  packaging_packages=(dpkg-dev file git qemu-user)
  arm_packages=(g++-aarch64-linux-gnu qemu-user)
  fuzz_packages=(clang-19 libclang-rt-19-dev)
  # Unlike its predecessors, clang-tidy 22 skips system headers, which makes it five times faster.
  lint_packages=(clang-format-19 clang-tidy-22 shellcheck flake8 mypy git
    pybind11-dev python3-dev python3-numpy r-cran-cpp11)
}

is_installed() {
  # Any build of gnuplot will do.
  if [[ $1 == gnuplot-nox ]] && command -v gnuplot >/dev/null; then return; fi
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

missing_packages() {
  local package
  for package in "$@"; do is_installed "$package" || echo "$package"; done
}

# The C library dates a system: Debian 12 has 2.36, and Ubuntu 22.04, whose fmt is too old, 2.35.
apt_is_recent() {
  command -v apt-get >/dev/null &&
    dpkg --compare-versions "$(dpkg-query -W -f='${Version}\n' libc6 | sort | tail -1)" ge 2.36
}

# Never asks for a password, which on a cluster would only report the user.
can_be_root() {
  ((EUID == 0)) && return
  command -v sudo >/dev/null && { [[ " $(id -nG) " =~ \ (sudo|admin)\  ]] || sudo -n true 2>/dev/null; }
}

# What it lacks of its arguments, by apt.
install_with_apt() {
  local missing as_root=(env)
  if ! apt_is_recent; then
    echo "This needs the packages of Debian 12: $*" >&2
    exit 2
  fi
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ! can_be_root; then
    echo "Ask an administrator to run: apt-get install ${missing[*]}" >&2
    exit 2
  fi
  ((EUID == 0)) || as_root=(sudo env)
  echo "Installing with apt-get, as root: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Once set up in a shell, these tools are functions, which a script sees only by their variables.
find_conda() {
  local tool
  for tool in micromamba "${MAMBA_EXE:-mamba}" "${CONDA_EXE:-conda}"; do
    command -v "$tool" && return
  done
  cat >&2 <<TEXT
boltzlab cannot install its compiler and libraries here. Do one of these, and run this again:
  - Get micromamba, one file that needs no root, and put it on the PATH. See "Micromamba
    Installation" in the manual at mamba.readthedocs.io. mamba or conda will do too, and a cluster
    often has one: try "module avail conda".
  - On Debian 12 or later, ask an administrator to run: apt-get install $*
  - Provide the libraries of environment.yml yourself, and set BOLTZLAB_PACKAGES=none.
TEXT
  return 2
}

# install_with_conda FILE DEBIAN PACKAGES...: the compiler is GCC, unless CXX is clang++.
install_with_conda() {
  local tool wanted prefix=$build/conda compiler=g++
  wanted=$(cat "$1")
  if [[ ${CXX:-} == *clang++ ]]; then
    compiler=clang++
    wanted+=$'\n  - clangxx\n  - llvm-openmp'
  fi
  if [[ $(cat "$prefix/installed.yml" 2>/dev/null) != "$wanted" ]]; then
    tool=$(find_conda "${@:2}") || exit
    echo "Installing ${1##*/} with ${tool##*/}. Outside the scripts, its mpirun and rsvg-convert need:" >&2
    echo "  export PATH=$prefix/bin:\$PATH" >&2
    rm -rf "$prefix" "$build/CMakeCache.txt" "$build/CMakeFiles"
    mkdir -p "$build"
    echo "$wanted" >"$build/environment.yml"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
      "$tool" env create --quiet --prefix "$prefix" --file "$build/environment.yml" >&2
    mv "$build/environment.yml" "$prefix/installed.yml"
  fi
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CXX=$prefix/bin/$compiler
}

# install_packages DEBIAN PACKAGES...: those, or their equivalents. It sets $packages to the source.
install_packages() {
  local last
  last=$(cat "$build/packages" 2>/dev/null) || true
  packages=${BOLTZLAB_PACKAGES:-${last#apt}}  # Whether apt will do depends on the packages.
  if [[ -z $packages ]]; then
    packages=conda
    if apt_is_recent && { [[ -z $(missing_packages "$@") ]] || can_be_root; }; then packages=apt; fi
  fi
  case $packages in
    apt) install_with_apt "$@" ;;
    conda) install_with_conda "$root/environment.yml" "$@" ;;
    locked) install_with_conda "$root/environment.lock.yml" "$@" ;;
    none) ;;
    *) echo "BOLTZLAB_PACKAGES is $packages, and not apt, conda, locked or none" >&2; exit 2 ;;
  esac
  # CMake remembers the compiler and the libraries that it found.
  [[ $packages == "${last:-$packages}" ]] || rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  mkdir -p "$build"
  echo "$packages" >"$build/packages"
}
