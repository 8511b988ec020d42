"""WooCommerce Analytics' total sales. It may be switched off, and lags by up to half a day."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import count

from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Grouping, Held
from tango_core.domain.money import MICROS
from tango_core.domain.sales_by_day import Sale
from tango_core.sources.values import MISSHAPEN, amount
from tango_core.sources.woocommerce.client import ANALYTICS, Client, Row
from tango_core.sources.woocommerce.lists import PAGE, these

# One page of months.
_YEARS = 8
# The list of orders goes by the day of payment, and cannot be told otherwise.
_PAID_WITHIN = timedelta(14)


class Analytics:
    def __init__(self, client: Client) -> None:
        self._client, self._held = client, Held()
        self._before: dict[str, Sale] = {}

    def follow(self, held: Held) -> None:
        """Before the sync changes it."""
        if held is not self._held:
            self._held, self._before = held, dict(held.sales)

    def total_sales(self, first: date, last: date, by: Grouping) -> Mapping[str, Decimal] | None:
        with suppress(AccessRefused, PlatformFault, *MISSHAPEN):
            if by == "order":
                return self._unlisted(first, last) | _by_order(self._client, first, last)
            return _by_period(self._client, first, last, by)
        return None

    def _unlisted(self, first: date, last: date) -> dict[str, Decimal]:
        """Its totals have unpaid orders, which its list lacks. Here are those that Tango does not count."""
        # It may not have heard yet of what this sync has found.
        sales = {
            number: Decimal(sum(moved)) / MICROS
            for number, sale in self._before.items()
            if sale != self._held.sales.get(number)
            and (moved := [micros for day, micros in sale.amounts if first <= day <= last])
        }
        # It takes a plugin's status for a sale.
        held = self._held.orders.items()
        unpaid = (number for number, each in held if each.status == "not_paid" and first <= each.day <= last)
        rows = these(self._client, "orders", unpaid, _fields="id,status,total")
        return sales | {str(row["id"]): amount(row["total"]) for row in rows if row["status"] != "pending"}


def _by_period(client: Client, first: date, last: date, by: Grouping) -> dict[str, Decimal]:
    start = max(first, date(last.year + 1 - _YEARS, 1, 1))
    # Left alone, it dates an order by its payment, where Tango dates it by its making.
    span: Row = _span(start, last) | {"interval": by, "date_type": "date_created"}
    intervals = client.get(f"{ANALYTICS}/revenue/stats", **span).body["intervals"]
    length = len("2026-03" if by == "month" else "2026-03-14")
    sales = {each["date_start"][:length]: amount(each["subtotals"]["total_sales"]) for each in intervals}
    if start > first and any(total for key, total in sales.items() if key.startswith(str(start.year))):
        return _by_period(client, first, start - timedelta(1), by) | sales
    return sales


def _by_order(client: Client, first: date, last: date) -> dict[str, Decimal]:
    """A refund is a row of its own."""
    rows: dict[int, Row] = {}
    for page in count(1):
        found = client.get(f"{ANALYTICS}/orders", **_span(first, last + _PAID_WITHIN), page=page).body
        before = len(rows)
        rows |= {row["order_id"]: row for row in found}
        if len(found) < PAGE or len(rows) == before:
            break
    sales = defaultdict[str, Decimal](Decimal)
    for row in rows.values():
        if str(first) <= row["date_created"][:10] <= str(last):
            sales[str(row["parent_id"] or row["order_id"])] += amount(row["total_sales"])
    return sales


def _span(first: date, last: date) -> Row:
    return {"after": f"{first}T00:00:00", "before": f"{last}T23:59:59", "order": "asc", "per_page": PAGE}
