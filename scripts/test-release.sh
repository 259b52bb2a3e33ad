#!/usr/bin/env bash
# Builds a release in a copy of the checkout, and runs each form of it with no Java on the PATH.
# With --image, the container image too, and the README in a new Debian system.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT
image="switchcheck-release-test"
job=(check cmake-example --arch aarch64 --opt O2 --checks registers.float --tries 5)

fail() {
    echo "FAIL: $1" >&2
    exit 1
}

git clone -q "$root" "$sandbox/checkout"
cd "$sandbox"
checkout/scripts/release.sh ${1:+--image "$image"} >/dev/null

mkdir bin "an archive" package
for program in /usr/bin/*; do
    [[ ${program##*/} =~ ^(java|mvn) ]] || echo "$program"
done | xargs -d '\n' ln -s -t bin
tar -C "an archive" -xf checkout/dist/*.tar.gz
dpkg-deb -x checkout/dist/*.deb package
for prefix in "an archive" package/usr; do
    switchcheck=(env -u JAVA_HOME PATH="$sandbox/bin" "$prefix/bin/switchcheck")
    [[ $("${switchcheck[@]}" --version) == *$(git -C checkout rev-parse HEAD)* ]] ||
        fail "$prefix does not name its commit"
    "${switchcheck[@]}" "${job[@]}" --runner local >/dev/null || fail "$prefix cannot run a check"
    zgrep -q 'emit.-c' "$prefix/share/man/man1/switchcheck-replay.1.gz" || fail "$prefix has no manual"
    grep -q -- --emit-c "$prefix/share/bash-completion/completions/switchcheck" ||
        fail "$prefix has no completion"
done
[[ $(dpkg-deb -f checkout/dist/*.deb Recommends) == *qemu-user* ]] || fail "the .deb recommends no QEMU"

# The action, as GitHub runs it, with the jar in its cache.
install -D checkout/cli/target/switchcheck.jar home/.cache/switchcheck-action/switchcheck.jar
HOME=$sandbox/home GITHUB_STEP_SUMMARY=summary SUBJECT=ucontext \
    FLAGS="--arch x86_64 --opt O2 --checks fp.* --tries 5" checkout/scripts/action.sh >/dev/null
grep -q '2 pass' summary || fail "the action wrote no summary"

if (($#)); then
    docker run --rm --network none --user 1234 --workdir /tmp "$image" "${job[@]}" >/dev/null ||
        fail "the image cannot run a check"
    docker rmi "$image" >/dev/null
    # The trimmed Java runtime must hold all that the Docker client needs.
    "${switchcheck[@]}" doctor ucontext --runner container | grep -q 'engine answers' ||
        fail "the release cannot talk to Docker"

    mkdir newcomer
    cp checkout/{README.md,scripts/test-readme.sh,dist/*.tar.gz} newcomer
    cp -r checkout/subjects/cmake-example newcomer/mylib
    tar -c newcomer | docker run --rm -i ${SWITCHCHECK_BUILD_NETWORK:+--network "$SWITCHCHECK_BUILD_NETWORK"} \
        "${SWITCHCHECK_BASE_IMAGE:-debian:12-slim}" sh -c 'tar -x && cd newcomer && ./test-readme.sh'
fi
echo "The release passed."
