# shellcheck shell=bash
# What scripts need from the targets' tables. The working folder is the checkout.

tables=conformance/src/main/native/arch

target_names() {
    local table
    for table in "$tables"/*/target.toml; do
        basename "$(dirname "$table")"
    done
}

# usage: target_fact NAME KEY, for a key whose value is a string
target_fact() {
    sed -n "s/^$2 = \"\(.*\)\"$/\1/p" "$tables/$1/target.toml"
}
