#!/usr/bin/env bash
# Cross-builds the kernels for 64-bit Arm, and runs their tests under qemu.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
build=$build-arm

install_with_apt cmake ninja-build libboost-dev "${arm_packages[@]}"

# Debian's Arm libraries are unpacked into the build folder, so the system gains no architecture.
libraries=$build/libraries
if [[ ! -d $libraries ]]; then
  rm -rf "$build/apt"
  mkdir -p "$build"/apt/{lists/partial,unpacked}
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State::Lists=$build/apt/lists" -o "Dir::Cache=$build/apt" -o Dir::State::Status=/dev/null)
  "${apt[@]}" update
  (cd "$build/apt" && "${apt[@]}" download libfmt-dev libfmt9 libgmock-dev libgtest-dev libhwy-dev \
    libhwy1 libtbb-dev libtbb12 libtbbbind-2-5 libtbbmalloc2)
  for deb in "$build"/apt/*.deb; do dpkg-deb --extract "$deb" "$build/apt/unpacked"; done
  mv "$build/apt/unpacked" "$libraries"
  rm -rf "$build/apt"
fi

cmake -G Ninja -S "$root/cmake/arm" -B "$build" "-DCMAKE_PREFIX_PATH=$libraries/usr" >/dev/null
cmake --build "$build" --parallel "$cores"
# qemu ignores a limit on address space, since it would apply to qemu itself.
qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu "$build/arm_test" --gtest_brief=1 \
  --gtest_filter=-UsableMemory.FollowsTheLimitOnAddressSpace
