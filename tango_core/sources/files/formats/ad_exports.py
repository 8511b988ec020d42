"""What Meta's and Google's exports share: rows of any grain become a campaign's spend on some days."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal

from tango_core.domain.records import ZERO, Cost
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.costs import each_row
from tango_core.sources.files.formats.lines import marked_currency
from tango_core.sources.files.table import InputTable

Days = tuple[date, date]
_MOST_DAYS = 3_660


def read_spend(table: InputTable, platform: str, days_of: Callable[[Row], Days | None]) -> Iterator[Cost]:
    """From the fields `spend`, `campaign` and `currency`. `days_of` gives None for a row of totals."""
    numbers, spent = (
        table.numbers("spend", usual="point"),
        defaultdict[tuple[Days, str, str], Decimal](Decimal),
    )
    marked = "" if "currency" in table.filled else marked_currency(table, "spend")
    for row in each_row(table):
        if (days := days_of(row)) is None:
            table.log.skipped["totals row"] += 1
        elif not 0 <= (days[1] - days[0]).days <= _MOST_DAYS:
            raise row.refusal(
                "spend", f"it is for {days[0]} to {days[1]}, which cannot be right. Export it by day."
            )
        else:
            table.log.currency = row.read(cells.currency, "currency") or marked
            spent[days, row.text("campaign"), table.log.currency] += row.read(numbers.amount, "spend") or ZERO
    if any(first != last for (first, last), *_ in spent):
        table.log.notes.append(
            "Spend for several days is spread evenly over them. An export by day is exact."
        )
    for ((first, last), campaign, currency), amount in spent.items():
        yield Cost(
            platform, first, "ads", amount, currency, "", campaign, last_day=last, stated_at=table.as_of
        )
