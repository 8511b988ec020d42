# Debian's SQLite has the WAL-reset bug.
FROM mambaorg/micromamba:2 AS sqlite
RUN micromamba create --yes --prefix /tmp/sqlite --channel conda-forge "libsqlite>=3.51.3"

FROM python:3.11-slim

COPY --from=sqlite /tmp/sqlite/lib /opt/sqlite
ENV LD_LIBRARY_PATH=/opt/sqlite
RUN python -c "import sqlite3; assert sqlite3.sqlite_version_info >= (3, 51, 3), sqlite3.sqlite_version"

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
