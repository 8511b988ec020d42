"""Which client called which tool. It holds names and times, never arguments or answers.

Each call is one appended line. A full file is followed by the next number and none is ever renamed,
so any number of servers can write at once without a lock to wait for.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from pydantic import TypeAdapter

from tango_core.domain.text import one_line
from tango_core.shops import locations

FILE_BYTES = 500_000  # about 3,500 calls
FILES_KEPT = 2
MAX_NAME_LENGTH = 80


@dataclass(frozen=True)
class Call:
    at: datetime
    client: str
    tool: str
    shop: str
    seconds: float
    outcome: str


def record(client: str, tool: str, shop: str, seconds: float, outcome: str) -> None:
    """Notes a tool call. Never raises: a full disk must not cost the merchant an answer."""
    if locations.in_memory():
        return
    with suppress(Exception):
        names = {"client": client, "tool": tool, "shop": shop, "outcome": outcome}
        fields = {key: _plain(name) for key, name in names.items()}
        at = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = json.dumps({"at": at, **fields, "seconds": round(seconds, 3)})
        with _file_with_room().open("ab", buffering=0) as log:
            # The break comes first, so a line cut short by a crash cannot spoil the next one.
            log.write(f"\n{line}".encode())


def recent(limit: int = 20) -> list[Call]:
    """The latest calls, newest first."""
    return list(islice(_calls(), limit))


def _plain(name: str | None) -> str:
    """A client chooses its own name, and the tool's."""
    return one_line((name or "")[:MAX_NAME_LENGTH])


def _calls() -> Iterator[Call]:
    reader = TypeAdapter(Call)
    for file in reversed(_files()):
        with suppress(OSError):
            for line in reversed(file.read_bytes().splitlines()):
                with suppress(ValueError):
                    yield reader.validate_json(line)


def _files() -> list[Path]:
    return sorted((locations.data_dir() / "activity").glob("[0-9]" * 8 + ".jsonl"))


def _file_with_room() -> Path:
    files = _files()
    if files and files[-1].stat().st_size < FILE_BYTES:
        return files[-1]
    for old in files[: 1 - FILES_KEPT]:
        with suppress(OSError):
            old.unlink()
    number = int(files[-1].stem) + 1 if files else 1
    return locations.private_dir("activity") / f"{number:08}.jsonl"
