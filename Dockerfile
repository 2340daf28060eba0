# onnxruntime-gpu needs CUDA 13 and cuDNN 9. For the CPU alone, BASE=ubuntu:24.04 is far smaller.
ARG BASE=nvidia/cuda:13.0.1-cudnn-runtime-ubuntu24.04

FROM ${BASE} AS python
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

FROM python AS build
COPY pyproject.toml hatch_build.py README.md LICENSE NOTICE /source/
COPY service /source/service
COPY training /source/training
COPY models /source/models
RUN python3 -m venv /opt/lafz && /opt/lafz/bin/pip install --no-cache-dir /source
RUN LAFZ_CACHE_DIR=/opt/lafz/cache /opt/lafz/bin/lafz index

FROM python
COPY --from=build /opt/lafz /opt/lafz
RUN useradd --uid 10001 --no-create-home lafz
USER 10001
ENV PATH=/opt/lafz/bin:$PATH LAFZ_HOST=0.0.0.0 LAFZ_PORT=8000 LAFZ_CACHE_DIR=/opt/lafz/cache
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD no_proxy=127.0.0.1 python3 -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$LAFZ_PORT/health/ready')"
ENTRYPOINT ["lafz"]
CMD ["serve"]
