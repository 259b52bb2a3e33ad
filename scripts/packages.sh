# shellcheck shell=bash
# The Debian packages that ./verify and CI need.

# Releases of the Clang linters disagree, so one is pinned: Debian 12 and 13 both have it.
clang_linters=19

# GNU target, then Debian's name for it.
targets=(x86_64-linux-gnu:amd64 aarch64-linux-gnu:arm64 riscv64-linux-gnu:riscv64)

toolchain_packages() {
    local entry target
    echo gcc g++ libc6-dev
    for entry in "${targets[@]}"; do
        target=${entry%:*}
        if [[ ${entry#*:} != "$(dpkg --print-architecture)" ]]; then
            echo "gcc-${target//_/-} g++-${target//_/-} libc6-dev-${entry#*:}-cross"
        fi
    done
}

lint_packages() {
    toolchain_packages
    echo git shellcheck "clang-format-$clang_linters" "clang-tidy-$clang_linters" valgrind
}

# Enough to check swco locally, on every architecture and with either compiler.
run_packages() {
    toolchain_packages
    echo qemu-user clang lld llvm
}

test_packages() {
    lint_packages
    run_packages
    echo cmake make pkg-config libclang-rt-dev gdb-multiarch
    echo libboost-context-dev libst-dev
    # Debian 13 dropped libpcl.
    if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        echo libpcl1-dev
    fi
}
