"""Which clients Tango has connected, so that an erased entry can be told from one that never was."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import Field

from tango_core import NotAllowed
from tango_core.domain.replies import Model
from tango_core.shops import locations
from tango_desktop.clients.files import replace_file

LOCK_SECONDS = 15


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
    from filelock import FileLock, Timeout

    try:
        with FileLock(locations.private_dir() / "connections.lock", timeout=LOCK_SECONDS):
            connections = remembered()
            yield connections
            if connections != remembered():
                replace_file(_file(), _Connections(clients=connections).model_dump_json(indent=2).encode())
    except Timeout:
        raise NotAllowed("Another Tango is changing a client's config. Try again in a moment.") from None
    except OSError as error:
        raise NotAllowed(
            f"Tango cannot write to its data folder {locations.data_dir()} ({error.strerror}). "
            "Make it writable, or set TANGO_DATA_DIR to a folder that is."
        ) from None


def _file() -> Path:
    return locations.data_dir() / "connections.json"
