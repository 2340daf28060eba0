# On a host with no NVIDIA GPU, add docker-compose.cpu.yml.
services:
  lafz:
    build: .
    image: lafz:cuda
    pull_policy: build  # no registry has it
    ports:
      - "${LAFZ_PUBLISH:-127.0.0.1:8000}:8000"
    environment:
      LAFZ_DEVICE: cuda
      LAFZ_REDIS_URL: redis://redis:6379/0
      LAFZ_EXCLUDE: ${LAFZ_EXCLUDE:-}
      LAFZ_WORKERS: ${LAFZ_WORKERS:-}
      LAFZ_API_KEY: ${LAFZ_API_KEY:-}
      LAFZ_API_KEYS: ${LAFZ_API_KEYS:-}
      LAFZ_CORS_ORIGINS: ${LAFZ_CORS_ORIGINS:-}
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 60s  # for the requests in flight
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  redis:
    image: redis:7-alpine
    # All that it holds can be computed again, so nothing is saved.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped
