"""Keeps linked shops current while the tray runs, and says how that is going."""

import threading
from dataclasses import dataclass, replace
from datetime import datetime

import tango_core
from tango_core import SyncLog, TangoError
from tango_core.sales.models.status import LinkedPlatform
from tango_core.shops.attempts import last_fault, progress_of
from tango_core.shops.schedule import sync_due
from tango_core.shops.syncs import SyncStopped
from tango_desktop.tray.message import Message

_ACTOR = "tray"


@dataclass(frozen=True)
class SyncGlance:
    platform: str
    title: str
    synced_at: datetime | None
    fault: str | None
    # What it is doing, while it runs.
    progress: str | None = None

    @property
    def in_words(self) -> str:
        if self.progress:
            return f"{self.title}: {self.progress}"
        at = self.synced_at and self.synced_at.astimezone()
        last = f"synced {at.day} {at:%b %H:%M}" if at else "not synced yet"
        return (
            f"{self.title}: sync failed, {'last ' * bool(at)}{last}"
            if self.fault
            else f"{self.title}: {last}"
        )


def sync_glance(shop: str, link: LinkedPlatform) -> SyncGlance:
    synced_at = datetime.fromisoformat(link.synced_at) if link.synced_at else None
    return SyncGlance(link.platform, link.title, synced_at, last_fault(shop, link.platform))


def with_progress(shop: str, syncs: tuple[SyncGlance, ...]) -> tuple[SyncGlance, ...]:
    return tuple(replace(each, progress=progress_of(shop, each.platform)) for each in syncs)


def sync_now(shop: str, platform: str) -> Message:
    [summary] = tango_core.sync_shop(platform, shop=shop, actor=_ACTOR)
    return Message(
        f"Synced {summary.shop} with {summary.title}", "\n\n".join([summary.in_words(), *summary.notes])
    )


class Schedule:
    def __init__(self, quitting: threading.Event) -> None:
        self._quitting = quitting
        self._failing: set[tuple[str, str]] = set()

    def run_due(self) -> list[Message]:
        """A link that keeps failing is told of once."""
        messages = []
        for shop, link, result in sync_due(_ACTOR, progress=self._stop_on_quit):
            if not isinstance(result, TangoError):
                self._failing.discard((shop, link.platform))
            elif (shop, link.platform) not in self._failing:
                self._failing.add((shop, link.platform))
                messages.append(Message(f"{shop} could not sync with {link.title}", str(result)))
        return messages

    def _stop_on_quit(self, _: SyncLog) -> None:
        if self._quitting.is_set():
            raise SyncStopped
