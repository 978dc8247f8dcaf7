# Redis, two gateways, and nginx in front of them. docs/operations.md explains it.
name: tripeaks

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  logging:
    driver: local # It rotates.

x-health: &health
  interval: 5s
  timeout: 5s
  start_period: 30s

x-gateway: &gateway
  <<: *service
  build:
    context: .
    target: server
  command: [tripeaks, serve]
  env_file: [{path: .env, required: false}]
  environment:
    TRIPEAKS_HOST: 0.0.0.0
    TRIPEAKS_PORT: 8000
    TRIPEAKS_REDIS_URL: redis://redis:6379
    # Wherever Docker puts the proxy. No port is published, so nobody outside can pose as it.
    TRIPEAKS_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    TRIPEAKS_METRICS_HOST: 0.0.0.0
    TRIPEAKS_METRICS_PORT: 9100
    TRIPEAKS_LOG_FORMAT: json
    TRIPEAKS_LOG_LEVEL: ${TRIPEAKS_LOG_LEVEL:-info}
    TRIPEAKS_WORKERS: ${TRIPEAKS_WORKERS:-1}
    TRIPEAKS_PUBLIC_URL: ${TRIPEAKS_PUBLIC_URL:-}
    TRIPEAKS_LOAD_TEST_KEY: ${TRIPEAKS_LOAD_TEST_KEY:-}
    TRIPEAKS_ACCESS_CODE: # Passed on only if it is set, since a blank one is refused.
  networks:
    front:
      aliases: [gateways]
    back:
  depends_on:
    redis:
      condition: service_healthy
  healthcheck:
    <<: *health
    test:
      - CMD
      - python
      - -c
      - >-
        from urllib.request import ProxyHandler, build_opener;
        build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/readyz")
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  redis:
    <<: *service
    image: &redis-image redis:7.4-alpine # This branch gets fixes until December 2029.
    command: >-
      redis-server --dir /data --appendonly yes --appendfsync always
      --maxmemory ${TRIPEAKS_REDIS_MEMORY:-1gb} --maxmemory-policy noeviction
    volumes:
      - redis:/data
    networks: [back]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, -u, "redis://127.0.0.1:6379", ping]

  # Redis's append-only file holds deleted names and chat until it is rewritten, and Redis has no
  # timer for that. It does renew its snapshot, within an hour of any change.
  redis-rewriter:
    <<: *service
    image: *redis-image
    command: [redis-cli, -u, "redis://redis:6379", -r, "-1", -i, "1800", bgrewriteaof]
    networks: [back]
    depends_on:
      redis:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/data]

  gateway-1: *gateway
  gateway-2: *gateway

  proxy:
    <<: *service
    image: nginx:stable-alpine # A numbered branch gets fixes for only a year.
    command: [nginx, -c, /etc/tripeaks/nginx.conf]
    # The image's own signal would wait for every WebSocket to end.
    stop_signal: SIGTERM
    ports:
      - ${TRIPEAKS_PUBLISH:-127.0.0.1:8000}:8080
    volumes:
      - ./deploy/nginx.conf:/etc/tripeaks/nginx.conf:ro
      - ./deploy/http.conf:/etc/tripeaks/listen.conf:ro
      # nginx reads it only under the name ipv6-true.conf.
      - ./deploy/http-ipv6.conf:/etc/tripeaks/ipv6-${TRIPEAKS_IPV6:-true}.conf:ro
    networks: [front]
    depends_on:
      gateway-1:
        condition: service_healthy
      gateway-2:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:8081/readyz"]

  locust:
    <<: *service
    profiles: [locust]
    restart: "no"
    build:
      context: .
      target: locust
    command: [locust, --locustfile, loadtest/locustfile.py]
    environment:
      LOCUST_HOST: http://proxy:8081
      LOCUST_WEB_HOST: 0.0.0.0
      TRIPEAKS_LOAD_TEST_KEY: ${TRIPEAKS_LOAD_TEST_KEY:-}
    ports:
      - 127.0.0.1:8089:8089 # Its page has no password.
    networks: [front]
    depends_on:
      proxy:
        condition: service_healthy

networks:
  front:
    # Without it, Docker relays IPv6 visitors over IPv4, and they all share the bridge's address.
    enable_ipv6: ${TRIPEAKS_IPV6:-true}
  back:
    internal: true

volumes:
  redis:
