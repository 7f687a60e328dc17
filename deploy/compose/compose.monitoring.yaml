# Prometheus, Grafana and Jaeger, on this host's loopback. Only Grafana asks for a password.
x-traced: &traced
  environment:
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
    OTEL_TRACES_SAMPLER: parentbased_traceidratio
    OTEL_TRACES_SAMPLER_ARG: ${STACK_TRACE_RATIO:-0.01}

x-monitor: &monitor
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  cap_drop: [ALL]
  networks: [data, monitoring]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "2"}

services:
  gateway: *traced
  order: *traced
  notification: *traced

  prometheus:
    <<: *monitor
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:${STACK_PROMETHEUS_PORT:-9090}:9090"]
    volumes: ["prometheus:/prometheus", "../monitoring/prometheus:/etc/prometheus:ro"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s
      start_period: 1m

  grafana:
    <<: *monitor
    image: grafana/grafana:12.1.0
    networks: [monitoring]
    ports: ["127.0.0.1:${STACK_GRAFANA_PORT:-3000}:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana_password
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/seckill.json
    secrets: [grafana_password]
    volumes:
      - grafana:/var/lib/grafana
      - ../monitoring/grafana/provisioning:/etc/grafana/provisioning:ro
      - ../monitoring/grafana/dashboards:/etc/grafana/dashboards:ro

  # It keeps its traces in memory.
  jaeger:
    <<: *monitor
    image: jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:${STACK_JAEGER_PORT:-16686}:16686"]
    environment:
      JAEGER_LISTEN_HOST: 0.0.0.0

networks:
  monitoring:

volumes:
  grafana:
  prometheus:

secrets:
  grafana_password: {file: "${STACK_SECRETS_DIR:-./secrets}/grafana_password"}
