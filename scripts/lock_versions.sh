#!/usr/bin/env bash
# Records the exact versions of the packages that the build folder uses: Debian's in
# results/reference/debian.lock, or conda-forge's in environment.lock.yml.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
case $packages in
  apt)
    lock=results/reference/debian.lock
    {
      echo "# The packages of Debian $(cat /etc/debian_version) that made the reference results."
      echo "# Written by scripts/lock_versions.sh."
      dpkg-query -W -f='${Package}=${Version}\n' "${build_packages[@]}" \
        "g++-$(g++ -dumpversion)" binutils libc6 libstdc++6 | LC_ALL=C sort -u
    } >"$root/$lock"
    ;;
  conda | locked)
    lock=environment.lock.yml
    {
      echo "# One solution of environment.yml, for $(uname -sm). Written by scripts/lock_versions.sh."
      sed -n '/^name:/,/^dependencies:/p' "$root/environment.yml"
      (cd "$build/conda/conda-meta" && printf '%s\n' *.json) | LC_ALL=C sort |
        sed -E 's/^(.*)-([^-]*)-([^-]*)\.json$/  - \1=\2=\3/'
    } >"$root/$lock"
    ;;
  *) echo "The scripts installed no packages, so they know no versions." >&2; exit 2 ;;
esac
echo "Wrote $lock"
