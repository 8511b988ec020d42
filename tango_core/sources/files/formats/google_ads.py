"""Google Ads' report of campaigns. Its conversion value is no sale.

Its Excel flavour needs `--encoding utf-16`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from tango_core.domain.periods import Period, bucket_edges
from tango_core.domain.records import Cost
from tango_core.sources.files.batch import Row
from tango_core.sources.files.cells import BadCell
from tango_core.sources.files.dates import Dates
from tango_core.sources.files.formats.ad_exports import Days, read_spend
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable, Unsuitable

_COLUMNS = {
    "campaign": "Campaign, Kampagne",
    "spend": "Cost, Kosten",
    "currency": "Currency code, Währungscode, Currency",
    "day": "Day, Tag, Date",
    "week": "Week, Woche",
    "month": "Month, Monat",
}
_SIGNS = "Impr., Impressions, Clicks, Klicks, Avg. CPC, Campaign type, Campaign status, Conversions"
_TOTALS = re.compile(r"(\S+ ){0,3}(Total|Gesamt): .*")


def _recognise(header: Header) -> Columns | None:
    if not (header.has(_COLUMNS["spend"], _SIGNS) or header.has("Campaign", "Cost", "Day, Currency code")):
        return None
    if header.has("SKU, Item ID, Search term, Keyword, Search keyword"):
        raise Unsuitable("has only a part of the ad spend. Download Google Ads' report of campaigns instead.")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    dates = table.dates("day", "week")
    reported = cache(lambda: _reported(table.preamble(), dates))

    def days_of(row: Row) -> Days | None:
        if "day" in table.filled:
            day = row.read(dates.moment, "day")
            return (day.date(), day.date()) if day else None
        if "campaign" in table.filled and not row.text("campaign"):
            return None
        first, last = reported()
        if week := row.read(dates.moment, "week"):
            return max(week.date(), first), min(week.date() + timedelta(6), last)
        if month := row.read(lambda cell: dates.moment(cell and f"1 {cell}"), "month"):
            end = bucket_edges(Period(month.date(), month.date() + timedelta(32)), "month")[1]
            return max(month.date(), first), min(end - timedelta(1), last)
        return first, last

    return read_spend(table, "google", days_of)


def _reported(preamble: str, dates: Dates) -> tuple[date, date]:
    for line in preamble.splitlines():
        with suppress(BadCell, ValueError):
            first, last = map(dates.moment, re.split(" [-–] ", line.strip()))
            if first and last:
                return first.date(), last.date()
    raise Unsuitable("is Google's ad spend without its dates. Download it with the segment Day.")


FORMAT = Format("Google ad spend", _recognise, _read, ("campaign", "day", "spend"), _TOTALS)
