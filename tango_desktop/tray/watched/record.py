"""What has become of the watched folder's files. Kept on disk, so that a restart repeats nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from pydantic import Field

from tango_core.domain.replies import Model
from tango_core.shops import locations
from tango_desktop.tray.message import Message
from tango_desktop.tray.watched.files import Files, Version

_FILE = "watched-folder.json"


class Watch(Model):
    folder: Path
    shop: str


class Record(Model):
    watch: Watch | None = None
    shop_is_new: bool = Field(False, description="It has never existed, so an import may make it.")
    # Files that have gone stay listed: a disk that is not mounted can look like an empty folder.
    handled: dict[str, Version] = Field(default_factory=dict)
    problem: Message | None = None
    latest: Message | None = None
    untold: list[Message] = Field(default_factory=list)

    def unhandled(self, files: Files) -> Files:
        return {path: version for path, version in files.items() if self.handled.get(_key(path)) != version}

    def mark_handled(self, files: Files) -> None:
        self.handled |= {_key(path): version for path, version in files.items()}


def record_file() -> Path:
    return locations.data_dir() / _FILE


def read_record() -> Record:
    with locations.folder_faults():
        try:
            return Record.model_validate_json(record_file().read_bytes())
        except (FileNotFoundError, ValueError):
            return Record()


@contextmanager
def changing_record() -> Iterator[Record]:
    """Locked, because `tango tray --watch` writes it while the tray runs."""
    with locations.locked(_FILE):
        record = read_record()
        yield record
        locations.write_whole(record_file(), record.model_dump_json().encode())


def take_untold() -> list[Message]:
    with changing_record() as record:
        messages, record.untold = record.untold, []
    return messages


def _key(path: Path) -> str:
    """JSON cannot hold a name that is not UTF-8."""
    return quote(os.fsencode(path.name))
