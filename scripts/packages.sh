# shellcheck shell=bash
# The Debian packages that ./verify and CI need.

# Releases of the Clang linters disagree, so one is pinned: Debian 12 and 13 both have it.
clang_linters=19

. scripts/targets.sh

# For the target that is named, or for all.
toolchain_packages() {
    local name triple debian_name
    echo gcc g++ libc6-dev
    for name in ${1:-$(target_names)}; do
        triple=$(target_fact "$name" triple)
        debian_name=$(target_fact "$name" debian-name)
        if [[ $debian_name != "$(dpkg --print-architecture)" ]]; then
            echo "gcc-${triple//_/-} g++-${triple//_/-} libc6-dev-$debian_name-cross"
        fi
    done
}

lint_packages() {
    toolchain_packages
    echo git shellcheck "clang-format-$clang_linters" "clang-tidy-$clang_linters" valgrind
}

# Enough to check swco locally with either compiler, on the target that is named or on all.
# shellcheck disable=SC2120 # the workflows name one
run_packages() {
    toolchain_packages "$@"
    echo qemu-user clang lld llvm
}

test_packages() {
    lint_packages
    run_packages
    echo asciidoctor cmake make pkg-config libclang-rt-dev gdb-multiarch
    echo libboost-context-dev libst-dev
    echo libjemalloc2
    command -v cargo >/dev/null || echo cargo
    # Debian 13 dropped libpcl.
    if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        echo libpcl1-dev
    fi
}
