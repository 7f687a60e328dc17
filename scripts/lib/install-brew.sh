# shellcheck shell=bash
# Installs a tool with Homebrew, which starts no service unless asked.

can_install_from_brew() { [[ $1 != chromium && $1 != firefox && $1 != glewlwyd ]] && has brew; }

install_from_brew() {
    local formula=$1 bin=$2/bin opt erlang program
    if [ "$1" = mysql ]; then formula=mysql@8.4; fi
    brew install "$formula" && opt=$(brew --prefix)/opt && mkdir -p "$bin" || return
    # Versioned formulae are not linked into PATH.
    case $1 in
        mysql) write_launcher "$bin/mysqld" "$opt/$formula/bin/mysqld" ;;
        rabbitmq)
            erlang=$(brew deps --direct rabbitmq | grep '^erlang') &&
                write_launcher "$bin/epmd" "$opt/$erlang/bin/epmd" &&
                write_launcher "$bin/rabbitmqctl" "$opt/rabbitmq/sbin/rabbitmqctl" &&
                write_launcher "$bin/rabbitmq-server" "$opt/rabbitmq/sbin/rabbitmq-server"
            ;;
        *)
            program=$(programs_of "$1")
            write_launcher "$bin/$program" "$opt/$formula/bin/$program"
            ;;
    esac
}
