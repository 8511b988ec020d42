"""A PostgreSQL of the tests' own, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.support import require

PASSWORD = "hush-4c1d"
# It refuses to run as root.
_AS_USER = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


def _program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    require(found := shutil.which(name) or (debians and debians[-1]), "PostgreSQL's server is not installed")
    return found


class Server:
    def __init__(self, folder, settings):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgresql://tango:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self._folder, self._schemas = folder, count(1)
        self._settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
        } | settings

    def start(self):
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        command = [_program("postgres"), "-D", self._folder / "data", *options]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=self._folder, **_AS_USER)
        while True:
            try:
                return self.run("SELECT 1")
            except psycopg.OperationalError:
                assert self._process.poll() is None, "PostgreSQL did not start"
                time.sleep(0.05)

    def stop(self):
        """As a crash does, without waiting for its clients."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def run(self, statements):
        with psycopg.connect(self.url, autocommit=True) as connection:
            done = connection.execute(statements)
            return done.fetchall() if done.description else None

    def new_address(self):
        """Of a shop that is not there yet."""
        return f"{self.url}?schema=shop_{next(self._schemas)}"


@contextmanager
def running(**settings):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "password").write_text(PASSWORD)
        if _AS_USER:
            shutil.chown(folder, **_AS_USER)
        # A real server's text does not sort by bytes, as SQLite's does.
        command = [_program("initdb"), "--no-sync", "--encoding=UTF8", "--locale=C", "--locale-provider=icu"]
        command += [
            "--icu-locale=en-US",
            "--auth=scram-sha-256",
            "--username=tango",
            "--pwfile=password",
            "data",
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **_AS_USER)
        require(done.returncode == 0, f"The tests need PostgreSQL 15 or later: {done.stderr}")
        (server := Server(folder, settings)).start()
        try:
            yield server
        finally:
            server.stop()
