# Build from the project's root: docker build -f deployment/Dockerfile -t lodkin .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/lodkin \
    && /opt/lodkin/bin/pip install --no-cache-dir --constraint requirements.lock '.[dask]'

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --home-dir /var/lib/lodkin --create-home lodkin
COPY --from=build /opt/lodkin /opt/lodkin
# All that is written goes to the volume or to /tmp, so the image can be mounted read-only.
ENV PATH=/opt/lodkin/bin:$PATH \
    LODKIN_STORE=/var/lib/lodkin/store \
    LODKIN_HOST=0.0.0.0 \
    HF_HOME=/var/lib/lodkin/models \
    NUMBA_CACHE_DIR=/var/lib/lodkin/kernels
USER 10001
WORKDIR /var/lib/lodkin
VOLUME /var/lib/lodkin
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["lodkin"]
CMD ["serve"]
