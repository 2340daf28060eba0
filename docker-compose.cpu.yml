# docker compose -f docker-compose.yml -f docker-compose.cpu.yml up
services:
  lafz:
    build:
      args:
        BASE: ubuntu:24.04
    environment:
      LAFZ_DEVICE: cpu
    deploy: !reset {}
