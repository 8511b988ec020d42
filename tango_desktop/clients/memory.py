"""Which clients Tango has connected, so that an erased entry can be told from one that never was."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import Field

from tango_core.domain.replies import Model
from tango_core.shops import locations

_FILE = "connections.json"


class Footprint(Model):
    """What Tango added, so that disconnecting can leave things exactly as they were."""

    text: str = ""
    created: Path | None = Field(None, description="The file, or its outermost folder, if Tango made it.")


class Connection(Model):
    serve_options: list[str] = Field(default_factory=list)
    files: dict[Path, Footprint] = Field(default_factory=dict)


class _Connections(Model):
    clients: dict[str, Connection] = Field(default_factory=dict)


def remembered() -> dict[str, Connection]:
    try:
        return _Connections.model_validate_json(_file().read_bytes()).clients
    except (OSError, ValueError):
        # The clients' own files say what is connected; without this one only erasures go unnoticed.
        return {}


@contextmanager
def remembering(dry_run: bool = False) -> Iterator[dict[str, Connection]]:
    """The connections, to change. The tray and a terminal take turns here, config edits included."""
    if dry_run:
        yield remembered()
        return
    with locations.locked(_FILE):
        connections = remembered()
        yield connections
        if connections != remembered():
            # The configs are changed by now, and that must be what the user hears.
            with suppress(OSError):
                content = _Connections(clients=connections).model_dump_json(indent=2)
                locations.write_whole(_file(), content.encode())


def _file() -> Path:
    return locations.data_dir() / _FILE
