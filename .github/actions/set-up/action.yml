name: Set up
description: Installs Java 17 and, on request, the compilers and QEMU.
inputs:
  tools:
    description: Whether to install the Debian packages that local runs need.
    default: 'false'
  arch:
    description: The one target whose toolchain is needed. Without it, all are installed.
    default: ''
  gcs:
    description: Whether to install a QEMU that enforces Arm's guarded control stack.
    default: 'false'
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: '17'
        cache: maven
    - if: inputs.tools == 'true'
      shell: bash
      env:
        ARCH: ${{ inputs.arch }}
      run: sudo bash -c '. scripts/common.sh && . scripts/packages.sh && ensure_packages $(run_packages "$0")' "$ARCH"
    - if: inputs.gcs == 'true'
      shell: bash
      run: |
        "$CONDA/bin/conda" create -q -y -p "$RUNNER_TEMP/qemu" --override-channels -c conda-forge qemu-execve-aarch64=10.2.2
        sudo ln -s "$RUNNER_TEMP/qemu/bin/qemu-execve-aarch64" /usr/local/bin/
