# shellcheck shell=bash
# A private Redis that neither loses nor evicts a write that it has acknowledged.

# start_redis PROGRAM DIR PORT PASSWORD
start_redis() {
    mkdir -p "$2"
    # In a file, so that the password does not show in the list of processes.
    write_private "$2/redis.conf" <<CONF
bind 127.0.0.1
port $3
requirepass $4
appendonly yes
appendfsync always
maxmemory-policy noeviction
save ""
CONF
    spawn redis "$1" "$2/redis.conf" --dir "$2"
}

# The port opens earlier, while the data is still loading.
wait_for_redis() { wait_until redis log_says redis 'Ready to accept connections'; }

redis_version() { "$1" --version | sed -E 's/ server v=([0-9.]+).*/ \1/'; }
