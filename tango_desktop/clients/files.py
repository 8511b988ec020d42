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
    """Atomically, keeping links, the mode and the owner. A new file is for its owner alone."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    _tidy_after_a_kill(target, content)
    if target.exists() and target.stat().st_nlink > 1:
        _replace_linked(target, content)
    else:
        _swap_in(target, content)


def is_linked(path: Path) -> bool:
    return path.is_symlink() or path.stat().st_nlink > 1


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


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.tango-{role}")


def _tidy_after_a_kill(path: Path, content: bytes) -> None:
    """What was left beside the config holds other servers' keys, and perhaps its hard link."""
    draft, linked = _beside(path, "new"), _beside(path, "linked")
    with suppress(OSError):
        draft.unlink()
    with suppress(OSError):
        # Unless it has been edited under its other name since.
        if linked.read_bytes().rstrip() in (path.read_bytes().rstrip(), content.rstrip()):
            linked.replace(path)
        linked.unlink()


def _swap_in(path: Path, content: bytes) -> None:
    draft = _beside(path, "new")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            _copy_permissions(path, draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace_linked(path: Path, content: bytes) -> None:
    """Only writing in place keeps a hard link, so meanwhile a whole copy has the config's name."""
    linked, before = _beside(path, "linked"), path.read_bytes()
    linked.hardlink_to(path)
    try:
        _swap_in(path, before)
        try:
            _overwrite(linked, content)
        except BaseException:
            _overwrite(linked, before)
            linked.replace(path)
            raise
        linked.replace(path)
    finally:
        linked.unlink(missing_ok=True)


def _overwrite(path: Path, content: bytes) -> None:
    """The file parses after each step, under all of its names: empty lines take the room first."""
    with path.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.write(b"\n" * (len(content) - size))
        file.flush()
        os.fsync(file.fileno())
        file.seek(0)
        file.write(content.ljust(size, b"\n"))
        file.truncate(len(content))
        os.fsync(file.fileno())


def _copy_permissions(original: Path, copy: Path) -> None:
    if sys.platform != "win32":
        owner = original.stat()
        with suppress(PermissionError):
            os.chown(copy, owner.st_uid, owner.st_gid)
    shutil.copymode(original, copy)
