"""Changing a file that belongs to someone else: a backup first, then all of the change or none."""

import os
import shutil
import sys
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from zlib import crc32

from tango_core.shops import locations

BACKUPS_KEPT = 10


def back_up(client_name: str, path: Path, content: bytes) -> Path:
    """Into Tango's private folder: configs hold other servers' keys, and often sit in a repository."""
    folder = locations.private_dir("client-backups", client_name)
    # A client can have several files of one name.
    ending = f"{crc32(os.fsencode(path)):08x}{path.suffix}"
    backup = folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{ending}"
    locations.write_whole(backup, content)
    # The first is the file as it was before Tango ever touched it.
    for old in sorted(folder.glob(f"*-{ending}"))[1 : 1 - BACKUPS_KEPT]:
        old.unlink()
    return backup


def replace_file(path: Path, content: bytes) -> None:
    """Atomically, keeping a symbolic link, the mode and the owner. A new file is for its owner alone."""
    target = path.resolve()
    if target.exists() and target.stat().st_nlink > 1:
        # No rename can keep a hard link. The backup covers a crash in the middle of this write.
        _overwrite(target, content)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    locations.write_whole(target, content, partial(_copy_permissions, target) if target.exists() else None)


def outermost_missing(path: Path) -> Path | None:
    """The first thing that writing `path` would create."""
    return next((part for part in [*reversed(path.parents), path] if not os.path.lexists(part)), None)


def remove_created(path: Path, outermost: Path) -> None:
    """Removes a file and, where they are empty, the folders that were made for it."""
    path.unlink()
    with suppress(OSError):
        for folder in path.parents:
            if folder.is_relative_to(outermost):
                folder.rmdir()


def _overwrite(path: Path, content: bytes) -> None:
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()


def _copy_permissions(original: Path, copy: Path) -> None:
    if sys.platform != "win32":
        owner = original.stat()
        with suppress(PermissionError):
            os.chown(copy, owner.st_uid, owner.st_gid)
    shutil.copymode(original, copy)
