name: Soak
on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  soak:
    runs-on: ${{ matrix.host }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {host: ubuntu-24.04, arch: all}
          - {host: ubuntu-24.04-arm, arch: aarch64}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
        with:
          tools: true
      - run: ./switchcheck check swco --strict --runner local --arch ${{ matrix.arch }} --for 30m
      - if: ${{ !cancelled() && hashFiles('switchcheck-out/summary.md') != '' }}
        run: cat switchcheck-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: soak-${{ matrix.host }}
          path: switchcheck-out
          overwrite: true
