"""Starting a server the way a desktop client does, to see whether it answers.

The SDK's client is no use here: it skips stray output that other clients choke on.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from tango_core import __version__
from tango_core.domain.text import clip, one_line
from tango_desktop.clients.models import DoesNotStart, Launch

START_SECONDS = 60  # a first start may wait for a virus scanner
EXIT_SECONDS = 10

# What the official SDKs let a server inherit.
_INHERITED = (
    "HOME LOGNAME SHELL USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PROCESSOR_ARCHITECTURE PROGRAMFILES "
    "SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"
)
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "tango-check", "version": __version__},
}


@dataclass(frozen=True)
class Handshake:
    tool_count: int
    seconds: float


class Handshakes:
    """Starts each distinct command once, however many clients share it."""

    def __init__(self) -> None:
        self._done: dict[str, Handshake | DoesNotStart] = {}

    def of(self, launch: Launch) -> Handshake:
        key = launch.model_dump_json()
        if key not in self._done:
            try:
                self._done[key] = shake_hands(launch)
            except DoesNotStart as failure:
                self._done[key] = failure
        if isinstance(result := self._done[key], DoesNotStart):
            raise result
        return result


def shake_hands(launch: Launch) -> Handshake:
    with tempfile.TemporaryFile() as errors:
        server = _start(launch, errors)
        try:
            return _Conversation(server).hold()
        except DoesNotStart as failure:
            errors.seek(0)
            raise DoesNotStart(f"{failure}{_last_words(errors.read())}") from None
        finally:
            server.kill()
            server.wait()


def bare_environment() -> dict[str, str]:
    """What a program started from the Dock or the Start menu passes on: nothing from a shell's profile."""
    environment = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
    if sys.platform == "win32":
        return environment | {"PATH": str(Path(environment.get("SYSTEMROOT", r"C:\Windows"), "System32"))}
    return environment | {"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"}


def _last_words(errors: bytes) -> str:
    # A usage error comes in a drawn box.
    lines = [
        line.strip("│ ") for line in errors.decode(errors="replace").splitlines() if re.search(r"\w", line)
    ]
    return f' It said: "{clip(one_line(lines[-1]), 300)}"' if lines else ""


def _start(launch: Launch, errors: IO[bytes]) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [launch.command, *launch.args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=bare_environment() | launch.env,
            cwd=Path.home().anchor,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError) as error:
        raise DoesNotStart(f"It cannot be run ({getattr(error, 'strerror', error)}).") from None


def _message(line: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        message = json.loads(line)
        if isinstance(message, dict) and "jsonrpc" in message:
            return message
    stray = clip(one_line(line.decode(errors="replace")), 100)
    raise DoesNotStart(f'It printed "{stray}", which is not MCP and breaks clients.')


class _Conversation:
    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self.server, self.input = server, server.stdin
        self.started = time.monotonic()
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        # Windows cannot wait on a pipe with a time limit.
        Thread(target=self._listen, args=[server.stdout], daemon=True).start()

    def hold(self) -> Handshake:
        try:
            self._ask(1, "initialize", _HELLO)
            self._send({"method": "notifications/initialized"})
            tools = self._ask(2, "tools/list", {}).get("tools", [])
        finally:
            with suppress(OSError):
                self.input.close()
        seconds = time.monotonic() - self.started
        try:
            self.server.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise DoesNotStart("It answers, but keeps running after its client has gone.") from None
        # A buffered print() comes out only now.
        while line := self._next_line():
            _message(line)
        return Handshake(len(tools), seconds)

    def _ask(self, number: int, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._send({"id": number, "method": method, "params": params})
        while (reply := self._receive()).get("id") != number:
            pass
        result = reply.get("result")
        if not isinstance(result, dict):
            error = reply.get("error")
            reason = error.get("message", error) if isinstance(error, dict) else error
            raise DoesNotStart(f'It refused {method}: "{clip(one_line(str(reason)), 300)}"')
        return result

    def _send(self, message: dict[str, Any]) -> None:
        # A server that has died is reported by the read that follows.
        with suppress(OSError):
            self.input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self.input.flush()

    def _receive(self) -> dict[str, Any]:
        if line := self._next_line():
            return _message(line)
        raise DoesNotStart("It stopped before it answered.")

    def _next_line(self) -> bytes:
        try:
            return self.lines.get(timeout=max(0, self.started + START_SECONDS - time.monotonic()))
        except Empty:
            raise DoesNotStart(f"It did not answer within {START_SECONDS} seconds.") from None

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self.lines.put(line)
        self.lines.put(b"")
