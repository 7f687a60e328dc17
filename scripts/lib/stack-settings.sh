# shellcheck shell=bash
# The ports, secrets and settings of scripts/stack.

HTTP_ADDR=${SECKILL_HTTP_ADDR:-127.0.0.1:8080}
FIRST_PORT=${SECKILL_STACK_FIRST_PORT:-17400}
PORT_COUNT=12

if ! [[ $FIRST_PORT =~ ^[1-9][0-9]{3,4}$ ]] || ((FIRST_PORT < 1024 || FIRST_PORT + PORT_COUNT > 65536)); then
    die "SECKILL_STACK_FIRST_PORT must be from 1024 to $((65536 - PORT_COUNT)), not '$FIRST_PORT'"
fi
if ! [[ $HTTP_ADDR =~ ^.+:[1-9][0-9]{0,4}$ ]] || ((${HTTP_ADDR##*:} > 65535)); then
    die "SECKILL_HTTP_ADDR must be host:port, with a port from 1 to 65535, not '$HTTP_ADDR'"
fi

# port_of NAME
port_of() {
    local offset
    case $1 in
        mailpit) offset=0 ;;
        smtp) offset=1 ;;
        redis) offset=2 ;;
        mysql) offset=3 ;;
        amqp) offset=4 ;; # Erlang has the next two.
        order-grpc) offset=7 ;;
        notification-grpc) offset=8 ;;
        order-ops) offset=9 ;;
        notification-ops) offset=10 ;;
        gateway-ops) offset=11 ;;
    esac
    echo $((FIRST_PORT + offset))
}

address_of() { echo "127.0.0.1:$(port_of "$1")"; }

# Where a client reaches the gateway, which may listen on every interface.
gateway_address() {
    case ${HTTP_ADDR%:*} in
        0.0.0.0) echo "127.0.0.1:${HTTP_ADDR##*:}" ;;
        '[::]') echo "[::1]:${HTTP_ADDR##*:}" ;;
        *) echo "$HTTP_ADDR" ;;
    esac
}

require_free_ports() {
    local gateway port
    gateway=$(gateway_address | tr -d '[]')
    if port_is_open "${gateway##*:}" "${gateway%:*}"; then
        die "$HTTP_ADDR is in use. Free it, or set SECKILL_HTTP_ADDR to another host:port."
    fi
    for ((port = FIRST_PORT; port < FIRST_PORT + PORT_COUNT; port++)); do
        if port_is_open "$port"; then
            die "port $port is in use. Free it, or set SECKILL_STACK_FIRST_PORT" \
                "to the first of $PORT_COUNT free ports in a row."
        fi
    done
}

# load_secrets FILE: they are made once, as the stored data depends on them.
load_secrets() {
    local name
    if [ ! -f "$1" ]; then
        for name in SECKILL_SECRET SECKILL_ADMIN_TOKEN SECKILL_BUYER_JWT_SECRET SERVER_PASSWORD; do
            echo "$name=$(random_hex 32)"
        done | write_private "$1"
    fi
    # shellcheck source=/dev/null
    . "$1"
}

# What the services and their clients share.
export_settings() {
    setting SECKILL_URL "http://$(gateway_address)"
    setting SECKILL_MAILPIT_URL "http://$(address_of mailpit)"
    setting SECKILL_ORDER_URL "http://$(address_of order-grpc)"
    setting SECKILL_NOTIFICATION_URL "http://$(address_of notification-grpc)"
    setting SECKILL_REDIS_URL "redis://default:$SERVER_PASSWORD@$(address_of redis)"
    setting SECKILL_AMQP_URL "amqp://seckill:$SERVER_PASSWORD@$(address_of amqp)/%2f"
    setting SECKILL_DATABASE_URL "mysql://seckill:$SERVER_PASSWORD@$(address_of mysql)/seckill"
    setting SECKILL_SMTP_URL "smtp://$(address_of smtp)"
    setting SECKILL_SECRET "$SECKILL_SECRET"
    setting SECKILL_ADMIN_TOKEN "$SECKILL_ADMIN_TOKEN"
    setting SECKILL_BUYER_JWT_SECRET "$SECKILL_BUYER_JWT_SECRET"
}
