# shellcheck shell=bash
# Finds out which TCP ports are free, with nothing but bash.

# port_is_open PORT [HOST]
port_is_open() { (: <>"/dev/tcp/${2:-127.0.0.1}/$1") 2>/dev/null; }

# free_ports COUNT: prints the first of COUNT free ports in a row. They lie below the range that
# the kernel hands out, so no outgoing connection takes one before its server binds it.
free_ports() {
    local first port tries
    for ((tries = 0; tries < 100; tries++)); do
        first=$((20000 + RANDOM % 10000))
        for ((port = first; port < first + $1; port++)); do
            if port_is_open "$port"; then continue 2; fi
        done
        echo "$first"
        return
    done
    die "found no $1 free ports in a row between 20000 and 30000"
}
