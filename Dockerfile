FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[postgres]" \
    && useradd --uid 10001 --create-home tango \
    && install --directory --owner tango --group tango --mode 700 /data

USER 10001
# Loopback inside a container cannot be reached from outside it.
ENV TANGO_DATA_DIR=/data MCP_TRANSPORT=http TANGO_HOST=0.0.0.0 PORT=8000
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=20s \
    CMD ["python", "-c", "import os, urllib.request as u; u.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/health')"]
ENTRYPOINT ["tango"]
CMD ["serve"]
