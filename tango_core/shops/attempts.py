"""When each sync was last tried, why it failed, and how far a running one is. None of it is in the shop."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import AwareDatetime, ValidationError

from tango_core.domain.advice import worded
from tango_core.domain.links import SyncLog
from tango_core.domain.replies import Model
from tango_core.shops import locations, servers
from tango_core.store.inbox import discard_inbox

_TELL_EVERY_SECONDS = 2
# A sync that has said nothing for longer was killed.
_SILENT_SECONDS = 180


class Attempt(Model):
    at: AwareDatetime
    fault: str | None = None


def sync_folder(shop: str) -> Path:
    """The environment's shop has no folder among the others."""
    if shop == servers.shop_of_the_environment():
        return locations.private_dir("syncs", shop)
    return locations.shop_file(shop).parent


def attempt_file(shop: str, platform: str) -> Path:
    return sync_folder(shop) / f"sync-{platform}.json"


def inbox_file(shop: str, platform: str) -> Path:
    return sync_folder(shop) / f"sync-{platform}.inbox"


def last_attempt(shop: str, platform: str) -> Attempt | None:
    with suppress(OSError, ValidationError):
        return Attempt.model_validate_json(attempt_file(shop, platform).read_bytes())
    return None


def last_fault(shop: str, platform: str) -> str | None:
    attempt = last_attempt(shop, platform)
    return worded(attempt.fault) if attempt and attempt.fault else None


def record_attempt(shop: str, platform: str, attempt: Attempt) -> None:
    # The shop may have been renamed or removed meanwhile.
    with suppress(OSError):
        locations.write_whole(attempt_file(shop, platform), attempt.model_dump_json().encode())


def forget_attempts(shop: str, platform: str) -> None:
    with suppress(OSError):
        attempt_file(shop, platform).unlink(missing_ok=True)
        discard_inbox(inbox_file(shop, platform))


@contextmanager
def telling_progress(shop: str, platform: str) -> Iterator[Callable[[SyncLog], None]]:
    """To other processes, by `progress_of`. A quick sync is over before it tells any."""
    path, told_at = _progress_file(shop, platform), time.monotonic()

    def tell(log: SyncLog) -> None:
        nonlocal told_at
        if time.monotonic() - told_at >= _TELL_EVERY_SECONDS:
            told_at = time.monotonic()
            with suppress(OSError):
                locations.write_whole(path, log.in_words().encode())

    try:
        yield tell
    finally:
        with suppress(OSError):
            path.unlink()


def progress_of(shop: str, platform: str) -> str | None:
    """What a sync that is running, in any process, is doing."""
    with suppress(OSError, ValueError):
        if time.time() - (path := _progress_file(shop, platform)).stat().st_mtime < _SILENT_SECONDS:
            return path.read_text("utf-8")
    return None


def _progress_file(shop: str, platform: str) -> Path:
    return sync_folder(shop) / f"sync-{platform}.progress"
