"""Dates as people write them. Where `01/02/2024` could be either, the rest of the file decides.

`31.01.2026`, `1/31/26 2:30 PM`, `31 Jan 2026` and a spreadsheet's `46053` are all dates. The day is the one
written, whatever the offset.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache, cached_property, lru_cache

from tango_core.domain.advice import option
from tango_core.domain.text import fold
from tango_core.sources.files.cells import CACHED, BadCell, Undecided, is_blank
from tango_core.sources.files.options import DateOrder

_YEARS = range(1970, 2200)
_LONGEST = 80
_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "it", "pt", "nl")
_CLOCK = re.compile(
    r"(?:[ ,t]+|, at | at )(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)?"
    r" ?(z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: ?\(?[a-z]{1,3}t\)?)?$"
)
_IN_FIGURES = re.compile(r"(\d{1,4})([-/. ]) ?(\d\d?)\2 ?(\d{1,4})\.?", re.ASCII)
_SERIAL = re.compile(r"[2-7]\d{4}([.,]\d+)?", re.ASCII)
_SERIAL_ZERO = datetime(1899, 12, 30)
_BOTH: tuple[DateOrder, ...] = ("dmy", "mdy")

Readings = dict[DateOrder, datetime]


class Dates:
    def __init__(
        self,
        order: DateOrder | None,
        all_cells: Callable[[], Iterable[str]],
        usual: DateOrder | None = None,
        earlier: DateOrder | None = None,
        left_open: Callable[[], None] = lambda: None,
    ) -> None:
        """`left_open` is called when `earlier` or `usual` decides a cell."""
        self._given, self._usual, self._earlier = order, earlier or usual, earlier
        self._all_cells, self._left_open = all_cells, left_open
        self.moment = lru_cache(CACHED)(self._moment)

    def _moment(self, cell: str) -> datetime | None:
        """As written: an offset is kept, and never applied."""
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            if is_blank(cell):
                return None
            moment = self._chosen(cell, readings_of(cell))
        if moment.year not in _YEARS:
            raise BadCell(cell, f"is not a date between {_YEARS[0]} and {_YEARS[-1]}. Correct it.")
        return moment

    def moment_of(self, day: str, clock: str) -> datetime | None:
        """For a table with the time in a column of its own."""
        day = day.strip().removesuffix("T00:00:00")
        if ":" in day or ":" not in clock or not day:
            return self.moment(day)
        if _SERIAL.fullmatch(day):
            day = readings_of(day)["dmy"].date().isoformat()
        return self.moment(f"{day} {clock.strip()}")

    def _chosen(self, cell: str, readings: Readings) -> datetime:
        if not readings:
            raise BadCell(cell, "is not a date. Write it like 2026-01-31 or 2026-01-31 14:30.")
        if self._given:
            if self._given not in readings:
                raise Undecided(
                    cell, f"does not fit {option('date_order', self._given)}. Correct it or the option."
                )
            return readings[self._given]
        if may_start_with_the_year(cell) and self._orders_in_use != {self._earlier}:
            raise Undecided(
                cell,
                f"may start or end with the year. Write years in full, or add {option('date_order', 'dmy')} "
                "or `mdy`.",
                "date_order" if len(self._orders_in_use) < len(_BOTH) else None,
                [order for order in _BOTH if order in readings and order in (self._orders_shown or _BOTH)],
            )
        if may_start_with_the_year(cell):
            self._left_open()
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if len(self._orders_in_use) == 1:
            if not self._orders_shown:
                self._left_open()
            return readings[next(iter(self._orders_in_use))]
        day_first, month_first = readings["dmy"].date(), readings["mdy"].date()
        if self._orders_in_use:
            raise Undecided(
                cell,
                f"is {day_first} or {month_first}, and the file has dates of both kinds. Write them like "
                "2026-01-31.",
            )
        raise Undecided(
            cell,
            f"is {day_first} with {option('date_order', 'dmy')} and {month_first} with "
            f"{option('date_order', 'mdy')}, and no other date settles which. Add the right option, or write "
            "dates like 2026-01-31.",
            "date_order",
            _BOTH,
        )

    @cached_property
    def _orders_in_use(self) -> set[DateOrder]:
        return self._orders_shown or ({self._usual} if self._usual else set())

    @cached_property
    def _orders_shown(self) -> set[DateOrder]:
        days = {cell.strip().partition(" ")[0] if ":" in cell else cell for cell in self._all_cells()}
        return {order for possible in map(readings_of, days) if len(possible) == 1 for order in possible}


def may_start_with_the_year(cell: str) -> bool:
    return bool(re.match(r"\s*\d\d-\d\d-\d\d\b", cell))


def readings_of(cell: str) -> Readings:
    """What the cell means under each order of day and month that fits it."""
    if len(cell) > _LONGEST:
        return {}
    spelling = fold(cell).lstrip("'")
    if _SERIAL.fullmatch(spelling):
        seconds = round(float(spelling.replace(",", ".")) * 86_400)
        return dict.fromkeys(_BOTH, _SERIAL_ZERO + timedelta(seconds=seconds))
    clock = _CLOCK.search(spelling)
    try:
        at = _time(clock) if clock else time()
    except ValueError:
        return {}
    days = _days(spelling[: clock.start()] if clock else spelling.rstrip(","))
    return {order: datetime.combine(day, at) for order, day in days.items()}


def _time(clock: re.Match[str]) -> time:
    hours, minutes, seconds, half, utc, sign, zone_hours, zone_minutes = clock.groups("")
    if half and int(hours) > 12:
        raise ValueError(hours)
    hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
    zone = UTC if utc else None
    if sign:
        zone = timezone(int(sign + "1") * timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0)))
    return time(hour, int(minutes), int(seconds or 0), tzinfo=zone)


@lru_cache(maxsize=4096)
def _days(spelling: str) -> dict[DateOrder, date]:
    spelling = re.sub(r"^(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]$", r"\1-\2-\3", spelling)
    if found := _IN_FIGURES.fullmatch(spelling):
        first, _, second, third = found.groups()
        if len(first) == 4:
            ways = dict.fromkeys(_BOTH, (first, second, third))
        else:
            ways = {"dmy": (third, second, first), "mdy": (third, first, second)}
    else:
        ways = dict.fromkeys(_BOTH, named) if (named := _with_month_name(spelling)) else {}
    days = {}
    for order, (year, month, day) in ways.items():
        with suppress(ValueError, OverflowError):
            days[order] = date(_year(year), int(month), int(day))
    return days


def _with_month_name(spelling: str) -> tuple[str, str, str] | None:
    """Year, month and day of `31 Jan 2026`, `Saturday, January 31st, 2026` or `31. Januar 2026`."""
    figures = re.findall(r"\d+", spelling, re.ASCII)
    if len(figures) != 2:
        return None
    months = [month_numbers()[word] for word in re.findall(r"[a-z]+", spelling) if word in month_numbers()]
    if not months:
        return None
    day, year = reversed(figures) if len(figures[0]) == 4 else figures
    # The last one, because the Spanish and French for Tuesday shorten to "mar".
    return year, str(months[-1]), day


def _year(figures: str) -> int:
    if len(figures) == 2:
        return int(figures) + (1900 if int(figures) >= 70 else 2000)
    if len(figures) != 4:
        raise ValueError(figures)
    return int(figures)


@cache
def month_numbers() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        fold(name).rstrip("."): month
        for language in _LANGUAGES
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for month, name in names.items()
    }
