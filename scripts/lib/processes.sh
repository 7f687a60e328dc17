# shellcheck shell=bash
# Starts background processes, watches them, and stops them when the script ends.

START_TIMEOUT_SECS=300
STOP_TIMEOUT_SECS=30

process_names=()
process_pids=()
command_pid=
task_name=
task_pid=
leftovers=()

# supervise LOG_DIR: call once, before the first spawn.
supervise() {
    log_dir=$1
    mkdir -p "$log_dir"
    trap clean_up EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 141' PIPE
    trap 'exit 143' TERM
    # A crowd needs more sockets than the usual 256 or 1,024. macOS refuses the first figure.
    if [ "$(ulimit -Sn)" != unlimited ] && [ "$(ulimit -Sn)" -lt 10240 ]; then
        ulimit -Sn "$(ulimit -Hn)" 2>/dev/null || ulimit -Sn 10240 2>/dev/null || true
    fi
}

remove_on_exit() { leftovers+=("$@"); }

log_of() { echo "$log_dir/$1.log"; }

log_says() { grep -q "$2" "$(log_of "$1")"; }

is_running() { kill -0 "$1" 2>/dev/null; }

# spawn NAME COMMAND...
spawn() {
    local name=$1 log
    shift
    log=$(log_of "$name")
    # Emptied here, not in the child, so that log_says never sees the previous run.
    : >"$log"
    # A process group of its own keeps Ctrl-C away, so that things stop in the right order.
    set -m
    "$@" </dev/null >>"$log" 2>&1 &
    process_pids+=("$!")
    process_names+=("$name")
    set +m
}

# run_step NAME COMMAND...: runs COMMAND to its end, and shows its output only if it fails.
run_step() {
    local name=$1
    shift
    run_job exec_logging_to "$(log_of "$name")" "$@" || fail_with_log "$name" "failed"
}

exec_logging_to() { exec "${@:2}" </dev/null >"$1" 2>&1; }

# run_command COMMAND...: runs COMMAND on our terminal and returns its status.
run_command() { run_job exec "$@"; }

# In the background, because bash puts off its traps while a foreground job runs.
run_job() {
    local status=0
    (trap - INT QUIT && "$@") <&0 &
    command_pid=$!
    while is_running "$command_pid"; do
        check_processes
        sleep 0.1
    done
    wait "$command_pid" || status=$?
    command_pid=
    return "$status"
}

# start_task NAME COMMAND...: runs COMMAND while the script goes on, one task at a time.
# Its output is shown in one piece: at once if it fails, and otherwise by finish_task.
start_task() {
    task_name=$1
    shift
    set -m
    "$@" </dev/null >"$(log_of "$task_name")" 2>&1 &
    task_pid=$!
    set +m
}

finish_task() {
    while [ -n "$task_pid" ]; do
        check_processes
        sleep 0.1
    done
    cat "$(log_of "$task_name")" >&2
}

check_task() {
    local status=0
    if [ -z "$task_pid" ] || is_running "$task_pid"; then return; fi
    wait "$task_pid" || status=$?
    task_pid=
    if [ "$status" -ne 0 ]; then
        cat "$(log_of "$task_name")" >&2
        die "$task_name failed, with status $status"
    fi
}

# wait_until NAME CONDITION...
wait_until() {
    local name=$1 deadline=$((SECONDS + START_TIMEOUT_SECS))
    shift
    until "$@"; do
        check_processes
        if [ "$SECONDS" -ge "$deadline" ]; then
            fail_with_log "$name" "was not ready within $START_TIMEOUT_SECS seconds"
        fi
        sleep 0.1
    done
}

watch_processes() {
    while true; do
        check_processes
        sleep 0.5
    done
}

check_processes() {
    local i status=0
    check_task
    for ((i = 0; i < ${#process_pids[@]}; i++)); do
        if is_running "${process_pids[i]}"; then continue; fi
        wait "${process_pids[i]}" || status=$?
        fail_with_log "${process_names[i]}" "ended unexpectedly, with status $status"
    done
}

fail_with_log() {
    show_log_tail "$(log_of "$1")"
    die "$1 $2"
}

# process_tree PID: prints PID and its descendants.
process_tree() {
    local child
    echo "$1"
    for child in $(pgrep -P "$1" 2>/dev/null); do process_tree "$child"; done
}

# stop_processes NAME PIDS
stop_processes() {
    local pid deadline=$((SECONDS + STOP_TIMEOUT_SECS))
    for pid in $2; do kill -TERM "$pid" 2>/dev/null || true; done
    for pid in $2; do
        while is_running "$pid" && [ "$SECONDS" -lt "$deadline" ]; do sleep 0.1; done
        if kill -KILL "$pid" 2>/dev/null; then
            say "Killed $1 (process $pid): it did not stop within $STOP_TIMEOUT_SECS seconds"
        fi
    done
}

# stop_all_but COUNT: last in, first out, so that the services drain while their servers are still up.
stop_all_but() {
    local i
    for ((i = ${#process_pids[@]} - 1; i >= $1; i--)); do
        stop_processes "${process_names[i]}" "${process_pids[i]}"
        # Its group may hold children that it left behind.
        kill -KILL -- "-${process_pids[i]}" 2>/dev/null || true
        unset 'process_pids[i]' 'process_names[i]'
    done
}

clean_up() {
    local status=$?
    set +e
    trap '' HUP INT PIPE TERM
    # Cargo passes no signal on to its tests, nor they to the servers that they started.
    if [ -n "$command_pid" ]; then stop_processes "the command" "$(process_tree "$command_pid")"; fi
    if [ -n "$task_pid" ]; then stop_processes "$task_name" "$(process_tree "$task_pid")"; fi
    stop_all_but 0
    if [ "${#leftovers[@]}" -gt 0 ]; then rm -rf "${leftovers[@]}"; fi
    exit "$status"
}
