name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
        with:
          gcs: true
      - name: Install the tools
        run: |
          sudo bash -c '. scripts/common.sh && . scripts/packages.sh && ensure_packages $(test_packages)'
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: ./verify -Drunner=container
