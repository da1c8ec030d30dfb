# Builds the command and the wheel for each system. A tag also makes a draft release of them.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"
  MACOSX_DEPLOYMENT_TARGET: "11.0"

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Studios run Rocky Linux 8, so Linux is built against its glibc, 2.28.
          - system: linux-x86_64
            os: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - system: windows-x86_64
            os: windows-2022
          - system: macos-arm64
            os: macos-15
          - system: macos-x86_64
            os: macos-15-intel
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      NAME: polloi-${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - name: Find Python and rustup in the container
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp310-cp310/bin >> "$GITHUB_PATH"
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.10"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask licences
      - run: cargo build --release --locked
      - name: Pack the command
        run: |
          mkdir dist "$NAME"
          suffix=$([ "$RUNNER_OS" != Windows ] || echo .exe)
          cp "target/release/polloi$suffix" LICENSE-* "$NAME"
          format=$([ "$RUNNER_OS" = Windows ] && echo zip || echo gztar)
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "dist/$NAME" "$format" . "$NAME"
      - name: Build the wheel
        run: |
          python -m pip install 'maturin>=1.9.4,<2'
          python -m maturin build --release --out dist
      - name: Run both
        run: |
          python -m pip install dist/*.whl
          "$NAME/polloi" run plaza -o from-command
          python -m polloi run plaza -o from-wheel
          python -c 'import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], False))' from-{command,wheel}/plaza.polloi
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: cache-${{ matrix.system }}
          path: from-command/plaza.polloi

  compare:
    name: The same cache on every system
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: cache-*
      - run: for cache in cache-*/plaza.polloi; do cmp cache-linux-x86_64/plaza.polloi "$cache"; done

  release:
    name: A draft release
    if: github.ref_type == 'tag'
    needs: compare
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - name: Check that the tag is the version
        run: ls dist/polloi-"${GITHUB_REF_NAME#v}"-*.whl
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
