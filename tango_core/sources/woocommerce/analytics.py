"""WooCommerce Analytics' total sales. It may be switched off, and lags by up to half a day."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import count

from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Grouping
from tango_core.sources.values import MISSHAPEN, amount
from tango_core.sources.woocommerce.client import ANALYTICS, Client, Row
from tango_core.sources.woocommerce.lists import PAGE

# One page of months.
_LONGEST = timedelta(8 * 365)
# The list of orders goes by the day of payment, and cannot be told otherwise.
_PAID_WITHIN = timedelta(14)


def total_sales(client: Client, first: date, last: date, by: Grouping) -> Mapping[str, Decimal] | None:
    with suppress(AccessRefused, PlatformFault, *MISSHAPEN):
        if by == "order":
            return _by_order(client, first, last)
        # Left alone, it dates an order by its payment, where Tango dates it by its making.
        span: Row = _span(max(first, last - _LONGEST), last) | {"interval": by, "date_type": "date_created"}
        intervals = client.get(f"{ANALYTICS}/revenue/stats", **span).body["intervals"]
        length = len("2026-03" if by == "month" else "2026-03-14")
        return {each["date_start"][:length]: amount(each["subtotals"]["total_sales"]) for each in intervals}
    return None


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
