name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile default --no-self-update && rustup default stable
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      # On Linux, the checks have run these.
      - if: runner.os != 'Linux'
        run: cargo test --locked
      - run: cargo install --locked --path . --root dist
      # Unlike an artifact, a tar file keeps the programs executable.
      - run: tar -czf fivefold.tar.gz LICENSE-MIT LICENSE-APACHE -C dist/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: fivefold-${{ runner.os }}-${{ runner.arch }}
          path: fivefold.tar.gz
          if-no-files-found: error

  gomocup:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: rustup target add x86_64-pc-windows-gnu
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64 zip
      - run: scripts/gomocup-zip
      - uses: actions/upload-artifact@v4
        with:
          name: gomocup
          path: target/pbrain-fivefold.zip
          if-no-files-found: error
