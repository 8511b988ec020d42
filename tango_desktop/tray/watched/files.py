"""Which of a folder's files are exports, and when they are fully written."""

import hashlib
import math
import os
import stat
from contextlib import suppress
from pathlib import Path

EXPORTS = (".csv", ".tsv", ".gz", ".zip", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson")
# Never imported, but one that grows may be the other half of an export.
UNFINISHED = (".part", ".crdownload", ".download", ".tmp")
QUIET_SECONDS = 5
# A file that never stops growing must not hold up the others.
COMPANY_SECONDS = 60

# Size and modification time.
Version = tuple[int, int]
Files = dict[Path, Version]


def files_in(folder: Path) -> Files:
    found: Files = {}
    for path in folder.iterdir():
        if path.suffix.lower() in EXPORTS + UNFINISHED and not path.name.startswith((".", "~$")):
            # It may have gone since the folder was listed.
            with suppress(OSError):
                status = path.stat()
                if stat.S_ISREG(status.st_mode) and status.st_size and not _marked_hidden(status):
                    found[path] = status.st_size, status.st_mtime_ns
    return found


def fingerprint(path: Path) -> str:
    """Of its content, so that a second download of a file is known under any name."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _marked_hidden(status: os.stat_result) -> bool:
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)


class Arrivals:
    """Times files by the tray's own clock, because a copy keeps its original's modification time."""

    def __init__(self) -> None:
        self._since: dict[tuple[Path, Version], float] = {}

    def ready(self, files: Files, now: float) -> Files:
        """The exports to import now, oldest first, so that the newest has the last word."""
        self._since = {file: self._since.get(file, now) for file in files.items()}
        quiet = {file: now - since for file, since in self._since.items()}
        written = [
            file for file in quiet if quiet[file] >= QUIET_SECONDS and file[0].suffix.lower() in EXPORTS
        ]
        more_to_come = min(quiet.values(), default=math.inf) < QUIET_SECONDS
        if more_to_come and all(quiet[file] < COMPANY_SECONDS for file in written):
            return {}
        return dict(sorted(written, key=lambda file: (file[1][1], file[0])))
