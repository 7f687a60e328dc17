# shellcheck shell=bash
# A private Mailpit: an SMTP server that delivers nothing and shows the mail on a web page.

# start_mailpit PROGRAM DIR SMTP_PORT HTTP_PORT
start_mailpit() {
    mkdir -p "$2"
    # A clean environment, as the caller's MP_* variables could make it relay real mail.
    spawn mailpit env -i PATH="$PATH" MP_DISABLE_VERSION_CHECK=true MP_SMTP_DISABLE_RDNS=true \
        "$1" --database "$2/mailpit.db" --max 10000 --smtp "127.0.0.1:$3" --listen "127.0.0.1:$4"
}

# wait_for_mailpit SMTP_PORT HTTP_PORT
wait_for_mailpit() {
    wait_until mailpit port_is_open "$1"
    wait_until mailpit port_is_open "$2"
}

mailpit_version() {
    local version
    version=$("$1" version --no-release-check 2>/dev/null | sed -nE 's/.* v?([0-9.]+) compiled.*/\1/p') || true
    echo "Mailpit ${version:-of unknown version}"
}
