# Prometheus alert rules for the gateways in the job `tripeaks`. See docs/operations.md.

groups:
  - name: tripeaks
    rules:
      - alert: TripeaksGatewayDown
        expr: up{job="tripeaks"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. See its log."

      - alert: TripeaksNotScraped
        expr: absent(up{job="tripeaks"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The job tripeaks has no gateways, so no other alert can fire.

      - alert: TripeaksRedisUnreachable
        expr: min by (instance) (tripeaks_redis_up{job="tripeaks"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A worker of {{ $labels.instance }} can't reach Redis, so its players can't move."

      - alert: TripeaksRedisFilling
        expr: max(tripeaks_redis_fill_ratio{job="tripeaks"}) > 0.75
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Redis is {{ $value | humanizePercentage }} full. Raise its bound, or shorten --keep-replays.

      - alert: TripeaksWorkerBusy
        expr: max by (instance) (rate(process_cpu_seconds_total{job="tripeaks"}[5m])) > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A worker of {{ $labels.instance }} uses most of a core. Add --workers or machines."

      # On a quiet server, one slow move would be enough to raise the 99th percentile.
      - alert: TripeaksMovesSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(tripeaks_move_ack_seconds_bucket{job="tripeaks"}[5m]))) > 0.1
          and sum(rate(tripeaks_move_ack_seconds_count{job="tripeaks"}[5m])) >= 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of moves take over 100 ms. Look at the workers' CPU, and at Redis's CPU and disk.

      - alert: TripeaksTurningPlayersAway
        expr: sum by (instance) (rate(tripeaks_refusals_total{job="tripeaks", code="unavailable"}[5m])) > 0.1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing players. It is short of CPU, open files or Redis."

      - alert: TripeaksInternalErrors
        expr: sum by (instance) (increase(tripeaks_refusals_total{job="tripeaks", code="internal"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has met a bug. Its log has the traceback."
