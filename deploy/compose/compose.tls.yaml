# HTTPS, with fullchain.pem and privkey.pem from secrets/tls/. Plain HTTP only redirects.
services:
  nginx:
    ports: !override
      - "${STACK_PUBLISH:-80}:8081"
      - "${STACK_PUBLISH_TLS:-443}:8443"
    volumes:
      - ../nginx/tls:/etc/nginx-tls:ro
      - ${STACK_SECRETS_DIR:-./secrets}/tls:/run/tls:ro
