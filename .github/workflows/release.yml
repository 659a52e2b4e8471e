# Only the Linux packages have been built and installed. See docs/guide/install.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, flags: --cuda }
          - { system: windows-latest, flags: "" }
          - { system: macos-latest, flags: "" }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.flags == '--cuda'
      - run: rustup update stable
      - run: cargo xtask package ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            target/package/*.deb
            target/package/*-setup.exe
            target/package/*.dmg

  draft:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
