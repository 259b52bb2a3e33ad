#!/usr/bin/env bash
# Builds the release for this machine's CPU into dist/: an archive and a .deb, each with a Java
# runtime inside.
#
#   scripts/release.sh               those two
#   scripts/release.sh --image TAG   also a container image, with the toolchains of every target
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."
. scripts/common.sh
. scripts/packages.sh
use_utf8

[[ $# == 0 || ($# == 2 && $1 == --image) ]] || refuse "usage: scripts/release.sh [--image TAG]"
most_bytes=$((60 * 1024 * 1024))
tools=${JAVA_HOME:+$JAVA_HOME/bin/}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/package/usr
lib=$tree/lib/switchcheck

make_tree() {
    install -D scripts/release-launcher.sh "$tree/bin/switchcheck"
    install -Dm644 -t "$lib" cli/target/switchcheck.jar scripts/{common,launch}.sh
    install -Dm644 LICENSE "$tree/share/doc/switchcheck/copyright"
    # Beyond java.base: logging, XML and JNDI for the Docker client, TLS curves, the user id, and signals.
    "${tools}jlink" --output "$lib/runtime" --strip-java-debug-attributes --no-header-files \
        --no-man-pages --add-modules \
        java.logging,java.management,java.naming,java.sql,java.xml,jdk.crypto.ec,jdk.security.auth,jdk.unsupported,jdk.zipfs
}

make_manuals() {
    local picocli command=dev.switchcheck.cli.Main
    mkdir -p "$tree/share/bash-completion/completions"
    "${tools}java" -cp "$lib/switchcheck.jar" picocli.AutoComplete "$command" \
        -o "$tree/share/bash-completion/completions/switchcheck"
    picocli=$("${tools}java" -cp "$lib/switchcheck.jar" picocli.AutoComplete --version)
    mvn -B -q -N org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
        -Dartifact="info.picocli:picocli-codegen:${picocli##* }" -DoutputDirectory="$work/generator"
    "${tools}java" -cp "$lib/switchcheck.jar:$work/generator/*" \
        picocli.codegen.docgen.manpage.ManPageGenerator --outdir "$work/manuals" "$command"
    asciidoctor -b manpage -D "$tree/share/man/man1" "$work"/manuals/*.adoc
    gzip -9n "$tree"/share/man/man1/*
}

make_package() {
    local usual
    usual=$(for name in $(target_names); do
        ! grep -q '^traits.*"usual"' "$tables/$name/target.toml" || toolchain_packages "$name"
    done | xargs -n 1 | sort -u | xargs)
    mkdir -p "$work/package/DEBIAN"
    cat >"$work/package/DEBIAN/control" <<END
Package: switchcheck
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The switchcheck maintainers
Section: devel
Priority: optional
Depends: libc6, libstdc++6, zlib1g
Recommends: qemu-user, ${usual// /, }
Suggests: clang, gdb-multiarch
Description: checks a stackful coroutine library with random schedules, on each CPU
END
    dpkg-deb --root-owner-group -Zgzip --build "$work/package" dist >/dev/null
}

make_image() {
    mkdir "$work/context"
    cp "$archive" "$work/context/switchcheck.tar.gz"
    cp docker/Dockerfile conformance/src/main/resources/dev/switchcheck/host/docker/relay.c \
        "$work/context"
    docker build -q --target switchcheck --tag "$1" \
        ${SWITCHCHECK_BUILD_NETWORK:+--network "$SWITCHCHECK_BUILD_NETWORK"} \
        ${SWITCHCHECK_BASE_IMAGE:+--build-arg BASE_IMAGE="$SWITCHCHECK_BASE_IMAGE"} \
        --build-arg TOOLCHAIN_PACKAGES="$({ toolchain_packages && echo qemu-user; } |
            xargs -n 1 | LC_ALL=C sort -u | xargs)" "$work/context"
}

command -v asciidoctor >/dev/null || install_packages asciidoctor
package_jar
make_tree
make_manuals
version=$("$tree/bin/switchcheck" --version | cut -d ' ' -f 2)
archive=dist/switchcheck-$version-linux-$(uname -m).tar.gz
mkdir -p dist
tar -C "$tree" --owner=0 --group=0 -czf "$archive" bin lib share
(($(stat -c %s "$archive") <= most_bytes)) || refuse "$archive is larger than 60 MiB."
make_package
(($# == 0)) || make_image "$2"
ls dist/*"$version"*
