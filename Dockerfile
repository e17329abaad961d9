ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN python3 -m venv /opt/sevens \
    && /opt/sevens/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM ${BASE_IMAGE}
RUN useradd --uid 10007 --no-create-home --shell /usr/sbin/nologin sevens \
    && install -d -o sevens -m 0700 /data
COPY --from=build /opt/sevens /opt/sevens
ENV PATH=/opt/sevens/bin:$PATH SEVENS_HOST=0.0.0.0 SEVENS_PORT=8000 SEVENS_DATA_DIR=/data
USER 10007
# Used only when there is no SEVENS_REDIS_URL.
VOLUME /data
EXPOSE 8000
# Like the server, it ignores a SEVENS_PORT of tcp://..., which Kubernetes and Docker's links set.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s \
    CMD ["python3", "-c", "import http.client, os; p = os.environ.get('SEVENS_PORT', '').strip(); c = http.client.HTTPConnection('127.0.0.1', int(p) if p.isdigit() else 8000, timeout=4); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["sevens"]
CMD ["serve"]
