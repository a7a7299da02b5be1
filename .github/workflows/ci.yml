name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: checks, script: .ci/run }
          - { name: linux-packages, script: tools/package, packages: build/package/paddock* }
          - { name: windows-zip, script: tools/build-windows, packages: build-windows/package/paddock-*.zip }
    steps:
      # Without git, the checkout would be a plain folder, and the linters could not list its files.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.script }}
      - if: matrix.packages
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.packages }}
          if-no-files-found: error
