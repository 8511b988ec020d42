"""What the tray asks the next dashboard to open on, where a menu cannot do the job.

It goes by a file, so that no file's name passes through a terminal's command line.
"""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tango_core.domain.import_questions import Answer
from tango_core.shops import locations

_FILE = "dashboard-errand.json"
# One whose terminal never opened must not surprise someone the next day.
_SECONDS = 600


class Errand(NamedTuple):
    """An import to go on with or, without files, a platform to link."""

    paths: tuple[Path, ...] = ()
    shop: str | None = None
    answers: tuple[Answer, ...] = ()
    is_first_start: bool = False


def leave_errand(errand: Errand) -> None:
    content = errand._replace(paths=tuple(path.absolute() for path in errand.paths))._asdict()
    with locations.locked(_FILE):
        locations.write_whole(locations.private_dir() / _FILE, json.dumps(content, default=str).encode())


def take_errand() -> Errand | None:
    file = locations.data_dir() / _FILE
    with suppress(OSError, ValueError, TypeError):
        content, is_fresh = file.read_bytes(), time.time() - file.stat().st_mtime < _SECONDS
        # Of two dashboards, only one can remove it.
        file.unlink()
        paths, shop, answers, is_first_start = Errand(**json.loads(content))
        if is_fresh:
            return Errand(tuple(map(Path, paths)), shop, tuple(map(Answer._make, answers)), is_first_start)
    return None
