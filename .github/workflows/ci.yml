name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    name: ${{ matrix.script }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script:
          - scripts/test.sh
          - scripts/lint.sh
          - scripts/check_release.sh paper  # Downloads the corpus.
          - scripts/check_release.sh packages
          - scripts/check_release.sh sanitize
          - scripts/check_release.sh arm
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - run: ${{ matrix.script }}

  conda-forge:
    name: scripts/check_release.sh ${{ matrix.guard }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        guard: [gcc, clang]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/check_release.sh ${{ matrix.guard }}
