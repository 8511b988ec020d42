"""The demo shop as a source: its products, its orders from the oldest on, its suppliers and its costs."""

from collections.abc import Iterator
from datetime import date

from tango_core.domain.errors import BadRequest
from tango_core.domain.records import Record, SourceLog
from tango_core.sources.demo.catalogue import ORIGIN, SUPPLIERS, build_catalogue
from tango_core.sources.demo.costs import ON_STATEMENTS, costs_of, invent_overheads, invent_rules
from tango_core.sources.demo.orders import invent_orders
from tango_core.sources.demo.timeline import Timeline

DEFAULT_ORDERS = 4_000
DEFAULT_PRODUCTS = 60
MAX_ORDERS = 10_000_000
MAX_PRODUCTS = 100_000
MAX_DAYS = 3_660


class DemoSource:
    """Only dates and delivery progress depend on `today`, so all-time totals are the same on any day.

    The history covers `days` days, today included. `customers` is how many different people order:
    by default a little over half the orders, and never more than all of them.
    """

    def __init__(
        self,
        today: date,
        orders: int = DEFAULT_ORDERS,
        products: int = DEFAULT_PRODUCTS,
        days: int = 730,
        customers: int | None = None,
    ) -> None:
        if customers is None:
            customers = orders * 11 // 20 + 1
        _check("orders", orders, 0, MAX_ORDERS)
        _check("products", products, 1, MAX_PRODUCTS)
        _check("days of history", days, 1, MAX_DAYS)
        _check("customers", customers, 1, MAX_ORDERS)
        self._today = today
        self.with_rules = True
        self._orders = orders
        self._products = products
        self._days = days
        self._customers = min(customers, orders)
        self.log = SourceLog("Demo shop", format=ORIGIN, total_rows=products + orders)

    def records(self) -> Iterator[Record]:
        self.log.rows = 0
        timeline = Timeline(self._today, self._days, self._orders)
        catalogue = build_catalogue(self._products, timeline)
        for offer in catalogue:
            self.log.rows += 1
            yield offer.product
        for index, order in enumerate(invent_orders(catalogue, timeline, self._customers)):
            self.log.rows += 1
            yield order
            yield from costs_of(order) if index >= self._orders - ON_STATEMENTS else ()
        yield from SUPPLIERS
        yield from invent_overheads(timeline, self._days)
        yield from invent_rules(timeline) if self.with_rules else ()


def _check(what: str, size: int, least: int, most: int) -> None:
    if not least <= size <= most:
        raise BadRequest(f"A demo shop cannot have {size:,} {what}. Choose from {least:,} to {most:,}.")
