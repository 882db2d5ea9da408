name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.script }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, integrations/bevy/test, integrations/bevy/test 0.20, integrations/web/test]
    steps:
      - uses: actions/checkout@v4
        with:
          # scripts/check-api compares with the release, which is in the history.
          fetch-depth: 0
      # A fixed version, so that a new lint cannot fail a change that has nothing to do with it.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: ${{ matrix.script }}

  minimum-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.89 --profile minimal
      - run: cargo +1.89 check --locked --features wgpu-29,wgpu-31
