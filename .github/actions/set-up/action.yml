name: Set up
description: Installs Java 17 and, on request, the compilers and QEMU.
inputs:
  tools:
    description: Whether to install the Debian packages that local runs need.
    default: 'false'
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v4
      with:
        distribution: temurin
        java-version: '17'
        cache: maven
    - if: inputs.tools == 'true'
      shell: bash
      run: sudo bash -c '. scripts/common.sh && . scripts/packages.sh && ensure_packages $(run_packages)'
