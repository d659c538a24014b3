name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

# A newer compiler brings new lints, so it is taken up on purpose and not by surprise.
env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile default --no-self-update
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - run: cargo test --locked

  archives:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program needs the C library that it was built with, so these are built on an older system.
        include:
          - { system: linux-x86_64, target: x86_64-unknown-linux-gnu, os: ubuntu-latest, container: "rust:1-bookworm" }
          - { system: linux-arm64, target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm, container: "rust:1-bookworm" }
          - { system: windows-x86_64, target: x86_64-pc-windows-msvc, os: windows-latest }
          - { system: macos-arm64, target: aarch64-apple-darwin, os: macos-latest }
          - { system: macos-x86_64, target: x86_64-apple-darwin, os: macos-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - run: rustup target add ${{ matrix.target }}
      - run: cargo build --locked --release --target ${{ matrix.target }}
      - run: scripts/archive ${{ matrix.system }} target/${{ matrix.target }}/release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: fivefold-${{ matrix.system }}.*
          if-no-files-found: error

  gomocup:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - run: rustup target add x86_64-pc-windows-gnu
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64 zip
      - run: scripts/gomocup-zip
      - uses: actions/upload-artifact@v7
        with:
          name: gomocup
          path: target/pbrain-fivefold.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [checks, tests, archives, gomocup]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.zip >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
