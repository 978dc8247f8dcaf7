# For `promtool test rules`. Samples are a minute apart. Each case lists all the alerts that fire.

rule_files:
  - ../../deploy/alerts.yml

tests:
  - name: A gateway that stays down, but not one that restarts
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1 0 1 0x10
      - series: 'up{job="tripeaks", instance="b"}'
        values: 1x15
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="TripeaksGatewayDown"}', value: 1}]

  - name: A job of another name
    interval: 1m
    input_series:
      - series: 'up{job="cards", instance="a"}'
        values: 0x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="TripeaksNotScraped"}', value: 1}]

  - name: One worker that loses Redis, but not for a moment
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_redis_up{job="tripeaks", instance="a", worker="0"}'
        values: 1 0 1 0x10
      - series: 'tripeaks_redis_up{job="tripeaks", instance="a", worker="1"}'
        values: 1x15
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{alertname="TripeaksRedisUnreachable"}', value: 1}]

  - name: Redis over three quarters full, however many workers say so
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_redis_fill_ratio{job="tripeaks", instance="a", worker="0"}'
        values: 0.7x15 0.8x15
      - series: 'tripeaks_redis_fill_ratio{job="tripeaks", instance="a", worker="1"}'
        values: 0.7x15 0.8x15
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 27m
        exp_samples: [{labels: '{alertname="TripeaksRedisFilling"}', value: 1}]

  - name: One busy worker, but not two that are half busy
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'process_cpu_seconds_total{job="tripeaks", instance="a", worker="0"}'
        values: 0+30x20 655+55x20
      - series: 'process_cpu_seconds_total{job="tripeaks", instance="a", worker="1"}'
        values: 0+30x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 38m
        exp_samples: [{labels: '{alertname="TripeaksWorkerBusy"}', value: 1}]

  - name: Slow moves
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="0.1"}'
        values: 0+540x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="0.25"}'
        values: 0+600x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="+Inf"}'
        values: 0+600x40
      - series: 'tripeaks_move_ack_seconds_count{job="tripeaks", instance="a"}'
        values: 0+600x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="TripeaksMovesSlow"}', value: 1}]

  - name: A few slow moves among many
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="0.1"}'
        values: 0+597x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="0.25"}'
        values: 0+600x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="+Inf"}'
        values: 0+600x40
      - series: 'tripeaks_move_ack_seconds_count{job="tripeaks", instance="a"}'
        values: 0+600x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: Slow moves on a quiet server
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="0.1"}'
        values: 0+5x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="0.25"}'
        values: 0+10x40
      - series: 'tripeaks_move_ack_seconds_bucket{job="tripeaks", instance="a", le="+Inf"}'
        values: 0+10x40
      - series: 'tripeaks_move_ack_seconds_count{job="tripeaks", instance="a"}'
        values: 0+10x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: Steady refusals, but not a trickle or the limits at work
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_refusals_total{job="tripeaks", instance="a", code="unavailable"}'
        values: 0+1x20 80+60x20
      - series: 'tripeaks_refusals_total{job="tripeaks", instance="a", code="rate_limited"}'
        values: 0+600x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples: [{labels: '{alertname="TripeaksTurningPlayersAway"}', value: 1}]

  - name: A bug, until ten minutes have passed
    interval: 1m
    input_series:
      - series: 'up{job="tripeaks", instance="a"}'
        values: 1x40
      - series: 'tripeaks_refusals_total{job="tripeaks", instance="a", code="internal"}'
        values: 0x5 1x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples: [{labels: '{alertname="TripeaksInternalErrors"}', value: 1}]
