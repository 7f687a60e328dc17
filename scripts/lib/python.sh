# shellcheck shell=bash
# A Python with the example shop's packages, in a virtual environment. It needs tools.sh.

# Debian packages ensurepip, which a virtual environment needs, apart from Python.
is_usable_python() {
    "$1" -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# The one on PATH if it will do, or else one that is installed like any other tool.
base_python() {
    local python source tool
    if python=$(find_tool python3 path) && is_usable_python "$python"; then
        echo "$python"
        return
    fi
    for source in conda brew; do
        if [ "$source" = conda ]; then tool=python; else tool=python3; fi
        if find_tool "$tool" "$source"; then return; fi
        if install_tool "$tool" "$source" && find_tool "$tool" "$source"; then return; fi
    done
    die "Python is missing and could not be installed. Install Python 3.11 or later, with" \
        "python3 on PATH (Debian: python3-venv)." \
        "Or install micromamba, and this script gets it from conda-forge without root."
}

# get_python NAME REQUIREMENTS_FILE...: prints the path of a Python that has those packages.
# It lives in .servers/python/NAME, and is made anew when a file changes.
get_python() {
    local venv=$SERVERS_DIR/python/$1 wanted base
    shift
    wanted=$(cat "$@") || return
    if ! venv_has "$venv" "$wanted"; then
        base=$(base_python) || return
        mkdir -p "$SERVERS_DIR/python" && [ -w "$SERVERS_DIR/python" ] ||
            die "cannot write to $SERVERS_DIR"
        until try_lock "$venv.lock"; do sleep 0.5; done
        venv_has "$venv" "$wanted" || make_venv "$base" "$venv" "$wanted" || show_log_tail "$venv.log"
        rm -f "$venv.lock"
        venv_has "$venv" "$wanted" || die "could not install the Python packages of $*"
    fi
    echo "$venv/bin/python"
}

# venv_has VENV REQUIREMENTS
venv_has() { [ -x "$1/bin/python" ] && [ "$(cat "$1/.installed" 2>/dev/null)" = "$2" ]; }

# make_venv PYTHON VENV REQUIREMENTS
make_venv() {
    say "Installing Python packages into ${2#"$ROOT"/}"
    {
        "$1" -m venv --clear "$2" &&
            echo "$3" >"$2/requirements.txt" &&
            "$2/bin/python" -m pip install --requirement "$2/requirements.txt" &&
            mv "$2/requirements.txt" "$2/.installed"
    } </dev/null >"$2.log" 2>&1
}

# get_axe PYTHON: prints the path of axe-core's script.
get_axe() {
    local folder=$SERVERS_DIR/python/axe
    if ! cmp -s "$ROOT/scripts/axe/requirements.txt" "$folder/.installed"; then
        "$1" -m pip install --quiet --no-deps --upgrade --target "$folder" \
            --requirement "$ROOT/scripts/axe/requirements.txt" >&2 || die "could not install axe-core"
        cp "$ROOT/scripts/axe/requirements.txt" "$folder/.installed"
    fi
    echo "$folder/axe_playwright_python/axe.min.js"
}
