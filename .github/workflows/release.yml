# Pushing a tag such as v0.2.0 builds the binaries, and drafts a release with them and their checksums.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # cargo binstall finds an archive by the manifest's repository and version, so both have to be this release's.
  manifest:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Hold the manifest against the tag and the repository
        run: |
          for line in "version = \"${GITHUB_REF_NAME#v}\"" "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\""; do
            grep -qxF "$line" Cargo.toml || { echo "::error file=Cargo.toml::[package] needs the line: $line"; exit 1; }
          done

  build:
    needs: manifest
    strategy:
      fail-fast: false
      matrix:
        # A Linux binary needs a C library as new as its builder's, so those runners are old ones.
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: '1.95'
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
          cargo build --locked --profile dist --target "$TARGET"
      - name: Run the quickstart with the binary
        run: DELEGATION="target/$TARGET/dist/delegation" sh examples/quickstart.sh
      - name: Make the archive that Cargo.toml names for binstall
        run: |
          name="delegation-${GITHUB_REF_NAME#v}-$TARGET"
          mkdir "$name"
          cp -R "target/$TARGET/dist/delegation" LICENSE README.md completions docs man "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: delegation-*.tar.gz
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release, with checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum delegation-*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes delegation-*.tar.gz SHA256SUMS
