# shellcheck shell=bash
# How a checkout and a release both run the jar. They set `java` to the command, and define
# `prepare`, which makes it ready. It must work in bash 3.2, which macOS has.

# A JVM that fails exits 1, as a failed check does. So switchcheck adds this to its own statuses.
offset=100
tools_are_missing=3
options=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Dswitchcheck.exitOffset="$offset")

# switchcheck does this too, but the build or the JVM may fail before it can.
remove_earlier_reports() {
    local word previous='' out=switchcheck-out
    for word; do
        [[ $previous != --out ]] || out=$word
        case $word in
        --out=*) out=${word#--out=} ;;
        -h | --help | -V | --version) return ;;
        esac
        previous=$word
    done
    rm -f -- "${out:-.}"/{results.json,junit.xml,summary.md,report.html} 2>/dev/null || true
}

# Runs switchcheck, passing signals on, and leaves its exit status in $status.
run() {
    (trap - INT QUIT && exec "${java:?}" "${options[@]}" -jar "${jar:?}" "$@") <&0 &
    local child=$! signal=''
    # SIGKILL cannot be passed on. But it closes this pipe, and the reader then stops the JVM.
    exec 8> >(trap '' INT TERM HUP && { read -r || kill "$child"; } >/dev/null 2>&1)
    trap 'signal=INT; kill -INT "$child" 2>/dev/null || true' INT
    trap 'signal=TERM; kill "$child" 2>/dev/null || true' TERM HUP
    # A trap ends the wait early. Under --gdb the JVM lives on after Ctrl-C.
    while status=0 && { wait "$child" || status=$?; } && kill -0 "$child" 2>/dev/null; do :; done
    trap - INT TERM HUP
    echo >&8
    exec 8>&-
    if ((status >= offset && status <= offset + tools_are_missing)); then
        status=$((status - offset))
    elif [[ -n $signal ]]; then
        kill -"$signal" $$
        exit "$status"
    else
        refuse "switchcheck: Java did not start, or was stopped (status $status), so there is no verdict." \
            "It needs Java 17 or later and enough memory: see the lines above, and ulimit -a."
    fi
}

launch() {
    local package missing=()
    [[ ${1-} != [cC][hH][eE][cC][kK] ]] || remove_earlier_reports "$@"
    use_utf8
    prepare
    if command -v apt-get >/dev/null; then
        options+=(-Dswitchcheck.ifMissing=status)
    fi
    run "$@"
    if ((status == tools_are_missing)); then
        while IFS= read -r package; do
            missing+=("$package")
        done < <("$java" "${options[@]}" -Dswitchcheck.ifMissing=list -jar "$jar" "$@" </dev/null)
        ((${#missing[@]})) || refuse "switchcheck: tools were missing, and now none is. Try again."
        install_packages "${missing[@]}"
        options+=(-Dswitchcheck.ifMissing=say)
        run "$@"
    fi
    exit "$status"
}
