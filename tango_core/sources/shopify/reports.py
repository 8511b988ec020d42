"""Shopify's own total sales, through ShopifyQL. It takes `read_reports` and all protected customer data."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal

from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Grouping
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.client import Client
from tango_core.sources.shopify.records import number_in
from tango_core.sources.values import MISSHAPEN, amount

_MOST_ROWS = 100_000


def total_sales(client: Client, first: date, last: date, by: Grouping) -> Mapping[str, Decimal] | None:
    column, length = {"month": ("month", 7), "day": ("day", 10), "order": ("order_id", None)}[by]
    query = f"FROM sales SHOW total_sales GROUP BY {column} SINCE {first} UNTIL {last} LIMIT {_MOST_ROWS}"
    with suppress(AccessRefused, PlatformFault, *MISSHAPEN):
        rows = client.ask(queries.REPORT, query=query)["shopifyqlQuery"]["tableData"]["rows"]
        return {
            number_in(str(row[column]))[:length]: amount(row["total_sales"]) for row in rows if row[column]
        }
    return None
