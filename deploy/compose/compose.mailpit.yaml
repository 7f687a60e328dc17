# Shows Mailpit's inbox on this host's loopback. It holds buyers' links, and asks for no password.
services:
  mailpit:
    networks: [data, inbox]
    ports: ["127.0.0.1:${STACK_MAILPIT_PORT:-8025}:8025"]

networks:
  inbox:
