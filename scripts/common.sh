# shellcheck shell=bash
# What ./switchcheck, ./verify and .ci/run share. It must work in bash 3.2, which macOS has.

refuse() {
    printf '%s\n' "$@" >&2
    exit 2
}

# The JVM can name files outside ASCII only in a UTF-8 locale.
use_utf8() {
    [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
}

# Builds the jar of the checkout in the working folder. `--version` and `init` tell where it is from.
package_jar() {
    local commit origin
    commit=$(git rev-parse HEAD 2>/dev/null) || commit=
    # Only an address that others can use, and with no password in it.
    origin=$(git remote get-url origin 2>/dev/null |
        sed -nE 's#^(https://)([^/@]*@)?#\1#p; s#^git@([^:]+):#https://\1/#p') || origin=
    mvn -B -q package -Dmaven.test.skip=true -Dsource.commit="$commit" -Dsource.url="$origin"
}

# Prints those of the given Debian packages that are not installed, one a line.
missing_packages() {
    local package
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *ii* ]] ||
            echo "$package"
    done
}

# Adding an architecture changes how a whole machine updates, so that is left to its owner.
require_architectures() {
    local package
    for package; do
        [[ $package == *:* ]] || continue
        { dpkg --print-architecture && dpkg --print-foreign-architectures; } |
            grep -xF "${package#*:}" >/dev/null ||
            refuse "$package is for an architecture that dpkg does not have here." \
                "Use Docker (--runner container), or add it yourself:" \
                "  sudo dpkg --add-architecture ${package#*:}" \
                "  sudo apt-get update && sudo apt-get install --no-install-recommends $*"
    done
}

# Installs at once as root or with SWITCHCHECK_SUDO=yes, and
# at a terminal after asking. Otherwise prints how and exits 2.
install_packages() {
    (($#)) || return 0
    local package answer as_root=(env)
    local command="sudo apt-get update && sudo apt-get install --no-install-recommends $*"
    for package; do
        # Names can come from a manifest, and apt reads some words as options or removals.
        [[ $package =~ ^[a-z0-9][a-z0-9+.-]*[a-z0-9+](:[a-z0-9]+)?$ ]] ||
            refuse "\"$package\" is not the name of a Debian package."
    done
    require_architectures "$@"
    echo "These Debian packages are missing: $*" >&2
    if [[ $(id -u) != 0 ]]; then
        if [[ ${SWITCHCHECK_SUDO-} == yes ]] || {
            [[ -t 0 && -t 2 ]] && read -rp "Install them with sudo apt-get? [y/N] " answer &&
                [[ $answer == [yY]* ]]
        }; then
            as_root=(sudo env)
        else
            refuse "To install them: $command"
        fi
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get -qq update >&2 || true
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-remove \
        --no-install-recommends "$@" >&2 </dev/null || refuse "Could not install: $*"
}

# Installs whichever of the given packages are missing.
ensure_packages() {
    local package missing=()
    for package in $(missing_packages "$@" | sort -u); do
        missing+=("$package")
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}
