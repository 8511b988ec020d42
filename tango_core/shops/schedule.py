"""Syncs each link when it is due. The tray and `tango sync --watch` go by the same record of attempts."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tango_core.changes.models import SyncSummary
from tango_core.domain.errors import TangoError
from tango_core.shops.attempts import Attempt, last_attempt, record_attempt
from tango_core.shops.links import all_links
from tango_core.shops.sync_reading import SyncProgress
from tango_core.shops.syncs import SyncRunning, SyncStopped, sync_shop
from tango_core.sources.platforms import platform_named
from tango_core.store.links import Link

_USUAL_INTERVAL = timedelta(minutes=15)


class Outcome(NamedTuple):
    shop: str
    link: Link
    result: SyncSummary | TangoError


def sync_due(actor: str, shop: str | None = None, progress: SyncProgress | None = None) -> Iterator[Outcome]:
    """In every shop, unless one is named. A failure waits its turn like a success."""
    for name, link in list(all_links()):
        if shop in (None, name) and _is_due(name, link):
            try:
                yield Outcome(
                    name, link, sync_shop(link.platform, shop=name, actor=actor, progress=progress)[0]
                )
            except SyncRunning:
                continue
            except SyncStopped:
                return
            except TangoError as error:
                yield Outcome(name, link, error)
            except Exception:
                record_attempt(
                    name, link.platform, Attempt(at=datetime.now(UTC), fault="Something went wrong.")
                )
                raise


def _is_due(shop: str, link: Link) -> bool:
    if (attempt := last_attempt(shop, link.platform)) is None:
        return True
    try:
        interval = platform_named(link.platform).every
    except TangoError:
        interval = _USUAL_INTERVAL
    # A clock that was set back must not stop the syncs.
    return abs(datetime.now(UTC) - attempt.at) >= interval
