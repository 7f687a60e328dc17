# shellcheck shell=bash
# The last release, which today's code must stay compatible with.
#
# After a new release, put its commit here and run scripts/record-release.
RELEASED_COMMIT=e550aa7

require_released_commit() {
    git -C "$ROOT" cat-file -e "$RELEASED_COMMIT^{commit}" 2>/dev/null ||
        die "this checkout lacks the released commit $RELEASED_COMMIT. Try: git fetch --unshallow"
}

# Builds it once, and keeps only the binary.
build_released_binary() {
    local folder=$ROOT/target/released/$RELEASED_COMMIT
    if [ ! -x "$folder/seckill" ]; then
        require_released_commit
        say "Building the released commit $RELEASED_COMMIT in ${folder#"$ROOT"/}"
        mkdir -p "$folder/source"
        git -C "$ROOT" archive "$RELEASED_COMMIT" | tar -x -C "$folder/source"
        (cd "$folder/source" && cargo build --locked --package seckill --target-dir target)
        mv "$folder/source/target/debug/seckill" "$folder/seckill"
        rm -rf "$folder/source"
    fi
    SECKILL_TEST_RELEASED_BINARY=$folder/seckill
}

# export_binary VARIABLE: makes its path absolute, since the tests run in another folder.
export_binary() {
    local path
    path=$(program_at "$1" "${!1}")
    export "$1=$path"
}

# test_with_release FILTER [SCRIPTS_TEST_ARGUMENT...]: runs ignored tests that need the release.
test_with_release() {
    local filter=$1 output status=0
    shift
    if [ -z "${SECKILL_TEST_RELEASED_BINARY:-}" ]; then build_released_binary; fi
    export_binary SECKILL_TEST_RELEASED_BINARY
    output=$(mktemp)
    "$ROOT/scripts/test" "$@" --test e2e "$filter" -- --ignored --nocapture | tee "$output" || status=$?
    # To cargo, a filter that matches nothing is a success.
    if [ "$status" -eq 0 ] && ! grep -q 'test result: .* [1-9][0-9]* passed' "$output"; then
        say "error: no test is called $filter"
        status=1
    fi
    rm -f "$output"
    return "$status"
}
