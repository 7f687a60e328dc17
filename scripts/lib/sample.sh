# shellcheck shell=bash
# Creates a sample sale and a buyer through the HTTP API, and shows how to buy.

SAMPLE_SALE_SECS=$((7 * 24 * 3600))

# A proxy or a .curlrc of the caller's is not meant for this machine's own ports.
local_curl() { curl --disable --silent --noproxy '*' --max-time 30 "$@"; }

# api_post PATH BODY [TOKEN]: prints the answer, which must be a 201.
api_post() {
    local answer authorization=${3:+Authorization: Bearer $3}
    # The token goes through standard input, so that it does not show in the list of processes.
    answer=$(echo "$authorization" | local_curl --show-error --header @- \
        --header 'Content-Type: application/json' --data "$2" \
        --write-out '%{http_code}' "$SECKILL_URL/api/v1$1") || die "POST /api/v1$1 got no answer"
    [[ $answer == *201 ]] || die "POST /api/v1$1 was answered with ${answer: -3}: ${answer%???}"
    echo "${answer%201}"
}

# json_string NAME: prints a top-level string of the object on standard input. Nested objects,
# which have ids of their own, are dropped first. Enough for our own sample, which has no braces.
json_string() {
    tr -d '\n' | sed -E -e 's/^ *[{]//' -e ':again' -e 's/[{][^{}]*[}]//' -e 't again' |
        sed -nE "s/.*\"$1\": *\"([^\"]*)\".*/\\1/p" | grep . || die "an answer of the API has no \"$1\""
}

# rfc3339 UNIX_SECS: with GNU's date, or BSD's.
rfc3339() { date -u -d "@$1" +%FT%TZ 2>/dev/null || date -u -r "$1" +%FT%TZ; }

sale_is_open() { [[ $(local_curl "$SECKILL_URL/api/v1/sales/$1") =~ \"state\":\ *\"open\" ]]; }

# open_sample_sale ID_FILE: keeps the previous run's sale for as long as it is open.
open_sample_sale() {
    local item sale now
    if [ -s "$1" ] && sale_is_open "$(cat "$1")"; then return; fi
    item=$(api_post /admin/items \
        '{"name": "Mechanical keyboard", "description": "A sample item."}' "$SECKILL_ADMIN_TOKEN")
    item=$(echo "$item" | json_string id)
    now=$(date +%s)
    sale=$(api_post /admin/sales "{
        \"item_id\": \"$item\", \"currency\": \"USD\", \"price\": 4900, \"list_price\": 12900, \"stock\": 100,
        \"starts_at\": \"$(rfc3339 "$now")\", \"ends_at\": \"$(rfc3339 $((now + SAMPLE_SALE_SECS)))\"
    }" "$SECKILL_ADMIN_TOKEN")
    echo "$sale" | json_string id >"$1"
    wait_until gateway sale_is_open "$(cat "$1")"
}

# Prints the new buyer's credentials. A buyer gets one order a sale, so each run has a new one.
register_demo_buyer() {
    local credentials
    credentials="{\"email\": \"demo-$(random_hex 4)@example.com\", \"password\": \"$(random_hex 8)\"}"
    api_post /accounts "$credentials" >/dev/null
    echo "$credentials"
}

# print_sample_purchase SALE CREDENTIALS: no comments in it, as zsh takes none from a paste.
print_sample_purchase() {
    cat <<PURCHASE
api=$SECKILL_URL/api/v1 json='Content-Type: application/json'
token=\$(curl -sS \$api/sessions -H "\$json" \\
  -d '$2' | sed 's/.*"token": *"//; s/".*//')
pass=\$(curl -sS \$api/sales/$1/passes -H "\$json" -H "Authorization: Bearer \$token" \\
  -d '{}' | sed 's/.*"pass": *"//; s/".*//')
curl -sS \$api/sales/$1/orders -H "\$json" -H "Authorization: Bearer \$token" \\
  -d "{\\"pass\\": \\"\$pass\\"}"
PURCHASE
}
