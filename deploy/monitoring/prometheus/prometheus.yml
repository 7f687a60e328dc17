global:
  # A sale may be over in seconds.
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# To be told of alerts, name your Alertmanager.
#alerting:
#  alertmanagers:
#    - static_configs: [{targets: ["alertmanager:9093"]}]

scrape_configs:
  - job_name: gateway
    dns_sd_configs: [{names: [gateway], type: A, port: 9081, refresh_interval: 5s}]
  - job_name: order
    dns_sd_configs: [{names: [order], type: A, port: 9081, refresh_interval: 5s}]
  - job_name: notification
    dns_sd_configs: [{names: [notification], type: A, port: 9081, refresh_interval: 5s}]
  - job_name: rabbitmq
    static_configs: [{targets: ["rabbitmq:15692"]}]
