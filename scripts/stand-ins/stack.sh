# shellcheck shell=bash disable=SC2154 # scripts/test-compose sets $work and $seckill.
# A throw-away copy of deploy/compose, with a name, secrets and loopback ports of its own.

configure_stack() {
    local port name
    for name in $(compgen -e | grep -E '^(SECKILL|COMPOSE)_'); do unset "$name"; done
    port=$(free_ports 5)
    export COMPOSE_PROJECT_NAME=seckill-test-$$ COMPOSE_ENV_FILES=/dev/null COMPOSE_PROGRESS=quiet
    export COMPOSE_FILE=$ROOT/deploy/compose/compose.yaml
    use_overlay monitoring
    use_overlay mailpit
    export STACK_IMAGE=$COMPOSE_PROJECT_NAME STACK_SECRETS_DIR=$work/secrets STACK_TRACE_RATIO=0.2
    export STACK_PUBLISH=127.0.0.1:$port STACK_PUBLISH_TLS=127.0.0.1:$((port + 1))
    export STACK_MAILPIT_PORT=$((port + 2)) STACK_PROMETHEUS_PORT=$((port + 3)) STACK_JAEGER_PORT=$((port + 4))
    STACK_OPEN_FILES=$(ulimit -Hn)
    "$ROOT/deploy/compose/generate-secrets" 2>/dev/null
    export STACK_OPEN_FILES SECKILL_URL=http://$STACK_PUBLISH
    SECKILL_ADMIN_TOKEN=$(cat "$work/secrets/admin_token")
    SECKILL_BUYER_JWT_SECRET=$(cat "$work/secrets/buyer_jwt_secret")
    export SECKILL_ADMIN_TOKEN SECKILL_BUYER_JWT_SECRET
    if ! docker compose version >/dev/null 2>&1; then
        export DOCKER_CONFIG=$work/docker
        mkdir -p "$DOCKER_CONFIG/cli-plugins"
        ln -s "$(get_tool docker-compose conda)" "$DOCKER_CONFIG/cli-plugins/docker-compose"
    fi
    if ! docker buildx version >/dev/null 2>&1; then export DOCKER_BUILDKIT=0; fi
}

use_overlay() { COMPOSE_FILE+=:$ROOT/deploy/compose/compose.$1.yaml; }

# Grafana has no stand-in.
start_stack() {
    docker compose up --detach --pull never --wait --wait-timeout 300 nginx notification mailpit prometheus jaeger
}

remove_stack() {
    local status=$?
    set +e
    if [ -n "${rush_pid:-}" ]; then kill "$rush_pid" 2>/dev/null; fi
    if [ "$status" -ne 0 ]; then docker compose logs --tail 15 >&2; fi
    docker compose --profile cli down --volumes --timeout 1
    remove_stand_ins
    rm -rf "$work"
    exit "$status"
}

# expect WHAT WANTED GOT
expect() {
    [ "$2" = "$3" ] || die "$1: wanted '$2', got '$3'"
    say "ok: $1: $3"
}

# eventually WHAT CONDITION...
eventually() {
    local deadline=$((SECONDS + 90))
    until "${@:2}"; do
        [ "$SECONDS" -lt "$deadline" ] || die "not within 90 s: $1"
        sleep 0.5
    done
    say "ok: $1"
}

# holds JQ_ARGUMENT...: whether that is true of standard input, which must not be empty.
holds() { [ "$(jq "$@")" = true ]; }

container_of() { docker compose ps --quiet "$1" | sed -n 1p; }

nginx_log() { docker logs "$(container_of nginx)" 2>&1; }

# count_in_log PATTERN
count_in_log() { nginx_log | grep -cE "$1" || true; }

# exceeds NUMBER COMMAND...: whether COMMAND prints a greater one.
exceeds() { [ "$("${@:2}")" -gt "$1" ]; }
