"""Values as text for a merchant."""

import re
from datetime import date, datetime
from functools import cache
from typing import TYPE_CHECKING

from tango_core.domain.direction import fenced, unmarked
from tango_core.domain.money import UNKNOWN_CURRENCY, amount_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.text import one_line

# The dashboard's first paint needs this module, and must not wait for pydantic.
if TYPE_CHECKING:
    from tango_core.domain.replies import Dates

UNKNOWN = "–"
# Terminals disagree on the width of joined or tinted emoji. The non-joiner stays, for Persian.
_UNSTEADY = re.compile("[\u200b\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")


def plain(text: str) -> str:
    """A shop's text, on one line and with nothing that a terminal acts on."""
    return fenced(one_line(_UNSTEADY.sub("", unmarked(text))))


def spaced(name: str) -> str:
    return name.replace("_", " ")


def words(name: str) -> str:
    return spaced(name).capitalize()


def money(amount: float | None, currency: str) -> str:
    if amount is None:
        return UNKNOWN
    sign = "-" if amount < 0 else ""
    return f"{sign}{_symbol(currency)}{amount_text(abs(amount), currency)}"


def amounts_in(currency: str) -> str:
    return "" if currency == UNKNOWN_CURRENCY else f"amounts in {currency}"


@cache
def _symbol(currency: str) -> str:
    """English symbols tell the dollars apart: CA$, A$."""
    from babel.numbers import get_currency_symbol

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


def minute(when: str) -> str:
    return when[:16].replace("T", " ")


def span(dates: "Dates") -> str:
    if not dates.end:
        return f"from {day(dates.start)}" if dates.start else "all time"
    last = dates.end - ONE_DAY
    if not dates.start:
        return f"through {day(last)}"
    return (
        day(last)
        if last == dates.start
        else f"{day(dates.start, dates.start.year != last.year)} – {day(last)}"
    )
