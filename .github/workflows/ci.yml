name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Allow the namespaces in which the real assistants run
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run

  # The journeys need Linux's desktop and namespaces, so the others run the parts that have no system in them.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: scripts/run demo
      - run: scripts/test tests/text tests/guard tests/search tests/test_platforms.py

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, sudo: sudo, program: dist/conch-desktop/conch-desktop }
          - { os: macos-14, sudo: "", program: dist/Conch.app/Contents/MacOS/conch-desktop }
          - { os: windows-2022, sudo: "", program: dist/conch-desktop/conch-desktop.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ${{ matrix.sudo }} env "PATH=$PATH" scripts/bundle
      - run: QT_QPA_PLATFORM=offscreen ${{ matrix.program }} demo
      - name: Pack it, since an artifact loses links and permissions
        run: tar -czf bundle.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: conch-desktop-${{ matrix.os }}
          path: bundle.tar.gz
