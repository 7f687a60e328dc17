# shellcheck shell=bash
# A private RabbitMQ with a user `seckill`. It shares nothing with a broker of the system's.

# start_rabbitmq PROGRAM DIR PORT PASSWORD: also takes the two ports after PORT, for Erlang, and
# adds DIR/more.conf if there is one. Members of a cluster have a CLUSTER_NODE and share a CLUSTER_EPMD_PORT.
start_rabbitmq() {
    local program=$1 dir=$2 port=$3 password=$4
    local dist_port=$((port + 1)) epmd_port=${CLUSTER_EPMD_PORT:-$((port + 2))} path=${program%/*}:$PATH epmd
    epmd=$(find_epmd "$path") || die "$program needs Erlang's epmd, which is not on PATH"

    mkdir -p "$dir"
    echo '[].' >"$dir/enabled_plugins"
    write_private "$dir/rabbitmq.conf" <<CONF
listeners.tcp.1 = 127.0.0.1:$port
distribution.listener.interface = 127.0.0.1
default_user = seckill
default_pass = $password
$(if [ -f "$dir/more.conf" ]; then cat "$dir/more.conf"; fi)
CONF

    # Left to Erlang, epmd would become a daemon and outlive the broker.
    if [ -z "${CLUSTER_EPMD_PORT:-}" ]; then spawn epmd "$epmd" -address 127.0.0.1 -port "$epmd_port"; fi
    wait_until epmd port_is_open "$epmd_port"

    # ERL_AFLAGS also reaches the short-lived Erlang nodes that the broker starts.
    spawn rabbitmq env -i PATH="$path" HOME="$dir" LANG=C.UTF-8 \
        ERL_AFLAGS='-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}' \
        ERL_EPMD_ADDRESS=127.0.0.1 \
        ERL_EPMD_PORT="$epmd_port" \
        RABBITMQ_NODENAME="${CLUSTER_NODE:-seckill}@localhost" \
        RABBITMQ_DIST_PORT="$dist_port" \
        RABBITMQ_CONFIG_FILE="$dir/rabbitmq.conf" \
        RABBITMQ_CONF_ENV_FILE="$dir/rabbitmq-env.conf" \
        RABBITMQ_ADVANCED_CONFIG_FILE="$dir/advanced.config" \
        RABBITMQ_ENABLED_PLUGINS_FILE="$dir/enabled_plugins" \
        RABBITMQ_MNESIA_BASE="$dir/data" \
        RABBITMQ_LOG_BASE="$dir" \
        RABBITMQ_LOGS=- \
        "$program"
}

# rabbitmqctl_of PROGRAM DIR PORT ARGUMENT...: for the broker that was started with the first three.
rabbitmqctl_of() {
    env -i PATH="${1%/*}:$PATH" HOME="$2" LANG=C.UTF-8 ERL_EPMD_PORT="${CLUSTER_EPMD_PORT:-$(($3 + 2))}" \
        ERL_AFLAGS='-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}' \
        rabbitmqctl --node "${CLUSTER_NODE:-seckill}@localhost" "${@:4}"
}

# find_epmd PATH
find_epmd() {
    PATH=$1 type -P epmd && return
    # Homebrew's RabbitMQ may use an Erlang that is not linked into PATH.
    has brew && type -P "$(brew --prefix)/opt/$(brew deps --direct rabbitmq | grep '^erlang')/bin/epmd"
}

wait_for_rabbitmq() { wait_until rabbitmq log_says rabbitmq 'Server startup complete'; }

# Only a running broker tells its version.
rabbitmq_version() { grep -m 1 -o 'Starting RabbitMQ [0-9.]*' "$(log_of rabbitmq)" | cut -d ' ' -f 2-; }
