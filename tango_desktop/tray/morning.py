"""The briefing in the tray: on a click and, if the merchant asks for it, as a notification each morning."""

from contextlib import suppress
from datetime import datetime

import tango_core
from tango_core import ShopBusy, TangoError
from tango_core.briefing.models import Briefing
from tango_core.domain.text import one_line
from tango_core.shops import locations
from tango_core.shops.settings import change_settings, read_settings
from tango_desktop.tray.failures import explain
from tango_desktop.tray.message import Message

FROM_HOUR = 7
_SETTING, _LAST_SENT = "morningBriefing", "briefed-on.txt"
# A notification has room for a few lines, and a dialog cannot scroll.
_ITEMS_NOTIFIED, _ITEMS_SHOWN = 3, 5


def briefs_each_morning() -> bool:
    try:
        return (read_settings().model_extra or {}).get(_SETTING) is True
    except TangoError:
        return False


def set_morning_briefing(wanted: bool) -> None:
    change_settings(**{_SETTING: wanted or None})


def show_briefing() -> Message:
    briefing = _briefing()
    parts = ["\n".join(f"{each.title}: {each.summary}" for each in (briefing.day, briefing.week) if each)]
    for item in briefing.items[:_ITEMS_SHOWN]:
        parts.append(one_line(f"{item.heading(briefing.currency)}. {item.detail} Next: {item.next_step}"))
    if unshown := briefing.items[_ITEMS_SHOWN:]:
        parts.append(f"The dashboard has {len(unshown)} more.")
    return Message(one_line(briefing.headline), "\n\n".join([*parts, *map(one_line, briefing.notes)]).strip())


class Mornings:
    """Once a day, also across restarts. A computer that was off at that hour is told when it starts."""

    def __init__(self) -> None:
        self._sent_on = ""
        with suppress(OSError, ValueError):
            self._sent_on = (locations.data_dir() / _LAST_SENT).read_text("utf-8")

    def due(self, now: datetime) -> list[Message]:
        today = now.date().isoformat()
        if now.hour < FROM_HOUR or self._sent_on == today or not briefs_each_morning():
            return []
        try:
            message = _notification(_briefing())
        except ShopBusy:
            return []
        except Exception as error:
            message = Message("There is no briefing today", explain(error).text)
        self._sent_on = today
        # On a full disk the worst outcome is one notification too many.
        with suppress(OSError):
            locations.write_whole(locations.private_dir() / _LAST_SENT, today.encode())
        return [message]


def _briefing() -> Briefing:
    return tango_core.open_shop(read_only=True).briefing()


def _notification(briefing: Briefing) -> Message:
    lines = [f"{briefing.day.title}: {briefing.day.summary}"] if briefing.day else []
    lines += [one_line(item.title) for item in briefing.items[:_ITEMS_NOTIFIED]] or [briefing.headline]
    if unshown := briefing.items[_ITEMS_NOTIFIED:]:
        lines.append(f"and {len(unshown)} more")
    return Message(f"Today in {briefing.shop}", "\n".join(lines))
