name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CCACHE_MAXSIZE: 500M

jobs:
  gate:
    name: scripts/gate.sh
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    env:
      XDG_CACHE_HOME: /root/.cache
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends git ca-certificates
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/cache@v5
        with:
          path: |
            /root/.cache/ccache
            /root/.cache/boltzlab/history
          key: gate-${{ github.sha }}
          restore-keys: gate-
      # A pull request is checked out merged into its target, which is then its first parent.
      - run: scripts/gate.sh "$BASE"
        env:
          BASE: ${{ github.event_name == 'push' && !github.event.created && !github.event.forced && github.event.before || 'HEAD^' }}
      - if: ${{ !cancelled() && hashFiles('build-gate/report/summary.md') != '' }}
        run: cat build-gate/report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: gate-report
          path: build-gate/report

  debian:
    name: ${{ matrix.script }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --shm-size=1g  # Chromium needs more than Docker's 64 MB.
    timeout-minutes: 60
    env:
      XDG_CACHE_HOME: /root/.cache
    strategy:
      fail-fast: false
      matrix:
        script:
          - scripts/test.sh && scripts/test_python.sh && scripts/test_r.sh
          - scripts/lint.sh
          - scripts/check_release.sh paper  # Downloads the corpus.
          - scripts/check_release.sh packages
          - scripts/check_release.sh r
          - scripts/check_release.sh sanitize
          - scripts/check_release.sh arm
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends git ca-certificates ccache
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
      - uses: actions/cache@v5
        with:
          path: /root/.cache/ccache
          key: ccache-${{ strategy.job-index }}-${{ github.sha }}
          restore-keys: ccache-${{ strategy.job-index }}-
      - if: endsWith(matrix.script, 'paper')
        uses: actions/cache@v5
        with:
          path: /root/.cache/boltzlab
          key: corpus-${{ hashFiles('experiments/datasets/**') }}
          restore-keys: corpus-
      - if: startsWith(matrix.script, 'scripts/test.sh')
        uses: actions/cache@v5
        with:
          path: /root/public
          key: public-data-${{ hashFiles('scripts/fetch_data.sh') }}
      # If a source is down, the job fails, and still runs the tests that it can.
      - if: startsWith(matrix.script, 'scripts/test.sh')
        run: |
          scripts/fetch_data.sh /root/public
          echo BOLTZLAB_DATA=/root/public/data >>"$GITHUB_ENV"
      - if: ${{ !cancelled() }}
        run: ${{ matrix.script }}
      - if: ${{ !cancelled() && endsWith(matrix.script, 'paper') }}
        uses: actions/upload-artifact@v7
        with:
          name: paper-report
          path: |
            build/paper-check.xml
            build/paper
            !build/paper/store

  conda-forge:
    name: scripts/check_release.sh ${{ matrix.guard }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        guard: [gcc, clang, python]
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/check_release.sh ${{ matrix.guard }}
