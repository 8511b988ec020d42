"""A program in a real pseudo-terminal."""

import os
import re
import select
import subprocess
import time
from contextlib import contextmanager, suppress

_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]")


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self._descriptor, self.written = process, descriptor, b""

    def press(self, keys):
        """Forgets what was written before."""
        self.written = b""
        os.write(self._descriptor, keys.encode())

    def wait_for(self, *patterns, seconds=90):
        deadline = time.monotonic() + seconds
        while not all(re.search(pattern, self.text) for pattern in patterns):
            assert time.monotonic() < deadline and self.process.poll() is None, self.text[-3000:]
            self._read(0.05)

    def skip_the_first_start(self):
        for step in ("Welcome to Tango", "2 of 3", "3 of 3"):
            self.wait_for(step)
            self.press("\x1b")

    def wait_until_quiet(self, seconds=90):
        deadline = time.monotonic() + seconds
        while self._read(0.7):
            assert time.monotonic() < deadline, "The screen is still being drawn."

    def exit_code(self):
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            self._read(0.05)
        return self.process.poll()

    @property
    def text(self):
        return _ESCAPES.sub("", self.written.decode(errors="ignore"))

    def _read(self, seconds):
        with suppress(OSError):
            if select.select([self._descriptor], [], [], seconds)[0]:
                self.written += (chunk := os.read(self._descriptor, 1 << 20))
                return bool(chunk)
        return False


@contextmanager
def terminal(command, env=None):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (50, 160))
    env = {**(env or os.environ), "TERM": "xterm-256color", "COLUMNS": "160", "LINES": "50"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)
