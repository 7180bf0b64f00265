name: Application

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y < packaging/debian-packages.txt
      - name: Build, archive and self-test
        run: python packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: RoC-${{ runner.os }}
          path: dist/RoC-*
