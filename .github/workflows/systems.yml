# Tests lasvegas on real machines of each system, and keeps a wheel for each.
# The linters, Slurm and the page in a browser are left to .ci/run.
name: systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: systems-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The wheel for Linux needs the C library of the system that built it, or a later one.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      CARGO_INCREMENTAL: 0
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the tools
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          rustup default stable
          python -m pip install --upgrade 'pip>=25.1'
          python -m pip install --group checks
      - name: Test
        run: cargo test --locked --no-fail-fast
      - name: Build and install the wheel
        run: |
          maturin build --release --out dist
          wheels=(dist/*.whl)
          python -m pip install "${wheels[0]}[tune]"
      - name: Hold reproduce against the reference
        run: lasvegas reproduce --quiet | diff results/reference/reproduce.txt -
      # No one command makes these checksums on every system.
      - name: Hold its CSVs against the reference
        shell: python
        run: |
          from hashlib import sha256
          from pathlib import Path
          for line in Path("results/reference/reproduce.sha256").read_text().splitlines():
              digest, name = line.split()
              assert sha256(Path("results/reproduce", name).read_bytes()).hexdigest() == digest, name
      - name: Test the Python package
        run: python -m pytest python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*.whl
          if-no-files-found: error
