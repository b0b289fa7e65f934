# Publishes dist/. In the repository's settings, the source of Pages must be "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Trunk and wasm-bindgen may have to be built from source.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/whyplan
          key: tools-${{ runner.os }}-${{ hashFiles('tools/scripts/install-tools', 'Cargo.lock') }}
      - run: make dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  # A job of its own, so that no build script runs with the right to publish.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
