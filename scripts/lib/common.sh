# shellcheck shell=bash
# Small helpers that every script uses. All but stand-ins/ must run on macOS's bash 3.2.

# shellcheck disable=SC2034 # The scripts that source this file use it.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

say() { printf '%s\n' "$*" >&2; }

die() {
    say "error: $*"
    exit 1
}

has() { command -v "$1" >/dev/null; }

# program_at OPTION PATH: prints the absolute path of a program that the user has named.
program_at() {
    if [ ! -f "$2" ] || [ ! -x "$2" ]; then die "$1 names no program: $2"; fi
    echo "$(cd "$(dirname "$2")" && pwd)/${2##*/}"
}

# Picks the binary's path out of cargo's JSON messages on standard input.
built_binary() { sed -nE 's|.*"executable":"([^"]*/seckill)".*|\1|p'; }

show_log_tail() {
    say "--- the end of $1"
    tail -n 30 "$1" >&2
    say "---"
}

# Hex needs no escaping in a URL, in SQL or in a configuration file.
random_hex() { od -An -v -N "$1" -tx1 /dev/urandom | tr -d ' \n'; }

# write_private FILE: stores standard input for the owner's eyes only.
# The rename means that whoever waits for FILE never reads half of it.
write_private() {
    (umask 077 && cat >"$1.$$")
    mv -f "$1.$$" "$1"
}

# setting NAME VALUE: exports it, and notes it for write_settings.
settings=
setting() {
    export "$1=$2"
    settings+=$(printf 'export %s=%q' "$1" "$2")$'\n'
}

# write_settings FILE: for another shell to source.
write_settings() { printf '%s' "$settings" | write_private "$1"; }

# try_lock PATH: a symbolic link to our pid, as macOS has no flock.
# The lock of a process that has ended is taken over.
try_lock() {
    local holder
    if holder=$(readlink "$1") && ! kill -0 "$holder" 2>/dev/null; then
        rm -f "$1"
    fi
    ln -sn "$$" "$1" 2>/dev/null
}
