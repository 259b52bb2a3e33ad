name: Conformance
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  targets:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      names: ${{ steps.tables.outputs.names }}
    steps:
      - uses: actions/checkout@v7
      - id: tables
        run: |
          . scripts/targets.sh
          echo "names=$(target_names | jq -Rnc '[inputs]')" >> "$GITHUB_OUTPUT"

  matrix:
    needs: targets
    name: ${{ matrix.arch }} ${{ matrix.runner }} ${{ matrix.compiler }} on ${{ matrix.host }}
    runs-on: ${{ matrix.host }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        host: [ubuntu-24.04]
        arch: ${{ fromJSON(needs.targets.outputs.names) }}
        runner: [local, container]
        compiler: [gcc, clang]
        # Real hardware faults on a misaligned stack pointer, which QEMU lets by.
        include:
          - {host: ubuntu-24.04-arm, arch: aarch64, runner: local, compiler: gcc}
          - {host: ubuntu-24.04-arm, arch: aarch64, runner: local, compiler: clang}
          - {host: ubuntu-24.04-arm, arch: x86_64, runner: container, compiler: gcc}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
        with:
          tools: ${{ matrix.runner == 'local' }}
          arch: ${{ matrix.arch }}
      - run: >-
          ./switchcheck check swco --strict --opt O0,O2,O3-lto
          --arch ${{ matrix.arch }} --runner ${{ matrix.runner }} --compiler ${{ matrix.compiler }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: part-${{ matrix.host }}-${{ matrix.arch }}-${{ matrix.runner }}-${{ matrix.compiler }}
          path: switchcheck-out
          overwrite: true

  # swco's context API, its inlined switch and its portable back ends.
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      # The shards are parts of one run, so they share a seed.
      - run: >-
          ./switchcheck check swco-context swco-inline swco-setjmp swco-ucontext
          --arch all --compiler gcc,clang --runner container
          --seed ${{ github.run_id }} --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: part-shard-${{ matrix.shard }}
          path: switchcheck-out
          overwrite: true

  report:
    needs: [matrix, shard]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          path: parts
      - run: ./switchcheck report parts/* --out merged
      - if: ${{ !cancelled() && hashFiles('merged/summary.md') != '' }}
        run: cat merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: merged
          overwrite: true
      # `report` knows when a shard is missing, but not when a cell of the matrix is.
      - if: needs.matrix.result != 'success'
        run: echo "::error::A job of the matrix did not succeed." && exit 1
