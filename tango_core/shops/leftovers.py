"""Clears away the unfinished copies of processes that were killed."""

import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from tango_core.domain.errors import NotAllowed
from tango_core.shops import locations
from tango_core.store.scratch import clear_abandoned

# Earlier versions made these, and kept no record of them.
_NEW_SHOP = re.compile(r"\.(?P<shop>.+?)(\.restored)?\.new")
_PARTIAL_BACKUP = re.compile(r"\..+\.(?P<process>\d{1,9})\.partial(-\w+)?")


def clear_leftovers() -> list[Path]:
    """Returns those that would not go."""
    if locations.in_memory():
        return []
    kept = []
    with suppress(OSError):
        kept += clear_abandoned()
        for folder in locations.shops_dir().glob(".*.new"):
            if found := _NEW_SHOP.fullmatch(folder.name):
                with suppress(NotAllowed), locations.locked(f"shop-{found['shop']}", wait=False):
                    shutil.rmtree(folder)
        for file in locations.data_dir().glob("backups/*/.*.partial*"):
            if (found := _PARTIAL_BACKUP.fullmatch(file.name)) and not _is_running(int(found["process"])):
                with suppress(OSError):
                    file.unlink()
    return kept


def _is_running(process: int) -> bool:
    # There, asking would end the process, and a file that is open cannot be deleted anyway.
    if sys.platform == "win32":
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
