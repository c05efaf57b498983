name: Weekly

on:
  schedule:
    - cron: '17 3 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  debian:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    env:
      XDG_CACHE_HOME: /root/.cache
      CCACHE_MAXSIZE: 500M
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: planted-bugs
            script: scripts/mutate.sh --seeds 5
          - name: fuzzers
            script: scripts/fuzz.sh 1800
          # Each run has seeds of its own. The first downloads the corpus.
          - name: seeds
            script: |
              for last in 1 2 3; do
                scripts/reproduce.sh --require-data --seed "$GITHUB_RUN_NUMBER$last" --out "build/seeds/$last"
              done
              scripts/compare_seeds.py build/seeds/*
          - name: matrix
            script: scripts/bench.sh matrix --sizes quick
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends git ca-certificates ccache python3
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v6
      - uses: actions/cache@v5
        with:
          path: |
            /root/.cache/ccache
            /root/.cache/boltzlab
            build-fuzz/corpus
          key: weekly-${{ matrix.name }}-${{ github.run_id }}
          restore-keys: weekly-${{ matrix.name }}-
      - run: ${{ matrix.script }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          if-no-files-found: ignore
          path: |
            build/matrix.html
            build/seeds/*/tables/claims.csv
            build-fuzz/crash-*
            build-fuzz/leak-*
            build-fuzz/oom-*
            build-fuzz/timeout-*
