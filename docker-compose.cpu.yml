# docker compose -f docker-compose.yml -f docker-compose.cpu.yml up
services:
  lafz:
    build:
      args:
        BASE: ubuntu:24.04
    image: lafz:cpu  # its own name, or one form would run the other's image
    environment:
      LAFZ_DEVICE: cpu
    deploy: !reset {}
