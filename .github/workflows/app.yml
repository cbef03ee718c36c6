name: App

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # With CI=true, the tests of real corpora would fail for want of ../shared, and not skip.
      - run: CI=false .ci/run

  app:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            folder: roi-annotator
            programs: dist/roi-annotator
          - runner: windows-2025
            folder: roi-annotator
            programs: dist/roi-annotator
            suffix: .exe
          - runner: macos-15
            folder: ROI Annotator.app
            programs: dist/ROI Annotator.app/Contents/MacOS
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    env:
      CONSOLE: ${{ matrix.programs }}/roi-annotator${{ matrix.suffix }}
      WINDOWED: ${{ matrix.programs }}/ROI Annotator${{ matrix.suffix }}
      FOLDER: ${{ matrix.folder }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Qt's libraries
        if: runner.os == 'Linux'
        run: .ci/system-packages
      - name: Build
        run: |
          python -m pip install -e ".[app]"
          python -m PyInstaller --noconfirm app.spec
      - name: Run the self-test, with no Python on the PATH
        run: |
          PATH=/nothing "$CONSOLE" self-test
          PATH=/nothing "$WINDOWED" self-test --compiled
      - name: Run the commands
        run: python -m shipping.check_commands "$CONSOLE" --home "$HOME"
      - name: Install from the wheel
        run: python -m shipping.check_installs wheel
      # An artifact keeps neither links nor the permission to execute, so it holds an archive.
      - name: Pack
        working-directory: dist
        run: |
          mkdir packed
          name=packed/roi-annotator-$RUNNER_OS-$RUNNER_ARCH
          case $RUNNER_OS in
            Linux) tar -czf "$name.tar.gz" "$FOLDER" ;;
            Windows) 7z a "$name.zip" "$FOLDER" ;;
            macOS) ditto -c -k --keepParent "$FOLDER" "$name.zip" ;;
          esac
      - uses: actions/upload-artifact@v6
        with:
          name: roi-annotator-${{ runner.os }}
          path: dist/packed/
          if-no-files-found: error
