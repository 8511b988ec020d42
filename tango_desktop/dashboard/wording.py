"""Values as text for a merchant."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import cache

from babel.numbers import get_currency_symbol

from tango_core.domain.direction import fenced, unmarked
from tango_core.domain.money import UNKNOWN_CURRENCY, amount_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.replies import Dates
from tango_core.domain.text import one_line

UNKNOWN = "–"
# Terminals disagree on the width of joined or tinted emoji. The non-joiner stays, for Persian.
_UNSTEADY = re.compile("[\u200b\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_ARGUMENT = re.compile(r"`(?:\w+\.\d+\.)?([\w.]+)`")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")
# Advice that only a tool's caller can follow.
_FOR_A_MODEL = re.compile(r"`(list_all_products|find_orders|inventory_report|include_\w+|limit)`")
_PLACES = {
    "purchase export": "The key d",
    "import FILE": "Import, on the Data screen,",
    "sync(?= ?`)": "Sync, on the Data screen,",
    "shop use": "The Data screen",
    "restore(?= ?`)": "Restore, on the Data screen,",
    "orders resolve": "Resolve, under Orders,",
}


def plain(text: str) -> str:
    """A shop's text, on one line and with nothing that a terminal acts on."""
    return fenced(one_line(_UNSTEADY.sub("", unmarked(text))))


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def for_merchant(message: str) -> str:
    """A note or an error, without the names of tools and arguments."""
    kept = " ".join(part for part in _SENTENCE_END.split(plain(message)) if not _FOR_A_MODEL.search(part))
    for command, place in _PLACES.items():
        kept = re.sub(f"`tango {command}[^`]*`", place, kept)
    spelt = _ARGUMENT.sub(lambda name: re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name[1]).lower(), kept)
    return spelt[:1].upper() + spelt[1:] if kept.startswith("`") else spelt


def lines(texts: Iterable[str]) -> str:
    return "\n".join(filter(None, map(for_merchant, texts)))


def money(amount: float | None, currency: str) -> str:
    if amount is None:
        return UNKNOWN
    return f"{'-' * (amount < 0)}{_symbol(currency)}{amount_text(abs(amount), currency)}"


@cache
def _symbol(currency: str) -> str:
    """English symbols tell the dollars apart: CA$, A$."""
    symbol = "" if currency == UNKNOWN_CURRENCY else get_currency_symbol(currency, "en_US")
    return f"{symbol} " if symbol.isalpha() else symbol


def change(percent: float | None) -> str:
    if percent is None:
        return UNKNOWN
    return f"{'▲' if percent > 0 else '▼' if percent < 0 else '='} {abs(percent):,.1f}%"


def day(when: date | str | None, year: bool = True) -> str:
    if when is None:
        return UNKNOWN
    when = date.fromisoformat(when[:10]) if isinstance(when, str) else when
    return f"{when.day} {when:%b}" + f" {when.year}" * year


def moment(when: datetime | str | None) -> str:
    """Midnight is what a file without times gives."""
    if when is None:
        return UNKNOWN
    when = datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{day(when)} {when:%H:%M}".removesuffix(" 00:00")


def span(dates: Dates) -> str:
    if not (dates.start and dates.end):
        return "all time"
    last = dates.end - ONE_DAY
    return (
        day(last)
        if last == dates.start
        else f"{day(dates.start, dates.start.year != last.year)} – {day(last)}"
    )
