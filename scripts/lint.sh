# shellcheck shell=bash
# shellcheck disable=SC2154 # packages.sh sets the linters' version
# The linters that ./verify runs outside Maven.

# The files that match these patterns, whether committed or new, each ended by a NUL.
files() {
    local file
    git ls-files -z --cached --others --exclude-standard -- "$@" |
        while IFS= read -r -d '' file; do
            [[ ! -f $file ]] || printf '%s\0' "$file"
        done
}

format_c() {
    files '*.c' '*.h' '*.cc' '*.cpp' '*.hpp' | xargs -0 "clang-format-$clang_linters" "$@"
}

check_shell() {
    files switchcheck verify '.ci/*' '*.sh' | xargs -0 shellcheck --external-sources
}

# Lints the files on standard input. A file in arch/NAME/ is parsed for that architecture.
tidy_files() {
    export -f target_fact
    export tables
    # shellcheck disable=SC2016 # the inner shell expands these
    xargs -0 -P "$(nproc)" -I{} bash -c '
        file=$1 arch=$(uname -m) standard=gnu11
        shift
        [[ $file =~ /arch/([^/]+)/ ]] && arch=${BASH_REMATCH[1]}
        [[ $file == *.c ]] || standard=gnu++17
        output=$("$0" --quiet "$file" "${@//ARCH/$arch}" \
            --target="$(target_fact "$arch" triple)" \
            -std=$standard 2>&1) || ! echo "$output"
    ' "clang-tidy-$clang_linters" {} "$@"
}

tidy_c() {
    local native=conformance/src/main/native status=0
    files 'core-native/*.c' 'core-native/*.cpp' ':!*/test/*' ':!*/bench/*' ':!*/portable/*' |
        tidy_files -- -Icore-native/{include,runtime/include} || status=1
    files 'core-native/src/portable/*.c' |
        tidy_files -- -Icore-native/include -DSWCO_PORTABLE_BACKEND || status=1
    files 'conformance/src/main/*.c' 'conformance/src/main/*.cc' |
        tidy_files --config-file=config/clang-tidy.yaml -- -D_GNU_SOURCE= \
            -I$native/{include,agent,supervisor,arch/ARCH} || status=1
    return $status
}

java_linters_work() {
    [[ $(mvn -B --version) =~ Java\ version:\ (17|18|19|20|21)[.,] ]]
}
