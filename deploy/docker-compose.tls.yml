# Laid over docker-compose.yml, it serves https instead of http.
services:
  proxy:
    ports: !override
      - ${TRIPEAKS_PUBLISH:-443}:8443
    volumes:
      - ./deploy/https.conf:/etc/tripeaks/listen.conf:ro
      - ./deploy/https-ipv6.conf:/etc/tripeaks/ipv6-${TRIPEAKS_IPV6:-true}.conf:ro
      - ${TRIPEAKS_CERTIFICATES:?a folder with fullchain.pem and privkey.pem}:/etc/tripeaks/tls:ro
