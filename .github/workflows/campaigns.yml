name: Campaigns
on:
  schedule:
    - cron: '43 1 * * *'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  campaign:
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        part: [sweep, swco, faults, runtime, clean, mutants, third-party]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
        with:
          tools: true
          gcs: ${{ matrix.part == 'mutants' }}
      - if: matrix.part == 'swco'
        run: sudo bash -c '. scripts/common.sh && . scripts/packages.sh && ensure_packages $(test_packages)'
      - run: scripts/campaigns.sh 20 ${{ matrix.part }}
