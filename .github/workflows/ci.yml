# Runs the linters and the tests.
name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: ~/.cache/whyplan
          key: ci-tools-${{ runner.os }}-${{ hashFiles('tools/scripts/install-tools', 'tools/prove/requirements.txt', 'Cargo.lock') }}
          restore-keys: ci-tools-${{ runner.os }}-
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            ~/.npm
            target
          key: ci-build-${{ runner.os }}-${{ hashFiles('tools/scripts/install-tools', 'Cargo.lock', 'tools/package-lock.json') }}
      - run: .ci/run
        env:
          CARGO_INCREMENTAL: "0"
