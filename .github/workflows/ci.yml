name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# What .ci/run does on one machine, with `make test` in shards; and the lowest versions.
jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        python: &pythons ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - &python
        uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: make lint

  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: *pythons
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - *python
      - run: make test PYTEST_ARGS="--shard ${{ matrix.shard }}/3"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.python }}-${{ matrix.shard }}
          path: build/shards
          overwrite: true

  lowest-versions:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: scripts/lowest_versions.sh

  # Only this job sees a whole matrix, and so judges functional coverage.
  merge:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        python: *pythons
    steps:
      - uses: actions/checkout@v4
      - *python
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.python }}-*
          path: build/shards
      - run: make setup
      - run: .venv/bin/neurocores merge build/shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit-${{ matrix.python }}
          path: build/junit.xml
          overwrite: true
