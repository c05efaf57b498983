#!/usr/bin/env bash
# Installs what is missing, builds, and runs `boltzlab reproduce` with the given flags.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
build release --target boltzlab
exec "$build/boltzlab" reproduce "$@"
