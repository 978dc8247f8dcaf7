# Prometheus for a server that was started with --metrics-port 9100.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The alerts and the dashboard look for this name.
  - job_name: tripeaks
    static_configs:
      # With Docker, these are gateway-1:9100 and gateway-2:9100, on the tripeaks_front network.
      - targets: ["127.0.0.1:9100"]
