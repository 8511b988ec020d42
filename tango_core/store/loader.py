"""The one way in for records from any source."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from tango_core.accounts.order_columns import ColumnSource, OrderColumns
from tango_core.domain.cost_rules import CostRule, with_rule
from tango_core.domain.money import UNKNOWN_CURRENCY
from tango_core.domain.outlines import is_table
from tango_core.domain.records import Cost, Customer, Order, Source, SourceLog, Supplier
from tango_core.store.bulk import CHUNK
from tango_core.store.contacts import add_contacts
from tango_core.store.costs import CostLoader
from tango_core.store.duplicates import DUPLICATE, join_duplicates
from tango_core.store.fingerprints import Fingerprints
from tango_core.store.journal import Change
from tango_core.store.listings import ListingLoader
from tango_core.store.order_loader import OrderWriter, PlatformOrders
from tango_core.store.shop_settings import COST_RULES, cost_rules, remember_setting
from tango_core.store.suppliers import state_terms
from tango_core.store.table_orders import TableOrders
from tango_core.store.tables import orders

Progress = Callable[[SourceLog], None]


class Loaded(NamedTuple):
    orders: OrderWriter
    listings: ListingLoader
    suppliers: list[Supplier]
    currency_before: str
    customers: list[Customer]
    costs: Counter[str]


def load(
    change: Change, sources: Iterable[Source], currency: str | None = None, progress: Progress | None = None
) -> Loaded:
    """`currency` is that of records which name none, and of a shop that has none yet."""
    loaded = Loaded(
        OrderWriter(change, currency or change.currency),
        ListingLoader(change),
        [],
        change.currency,
        [],
        Counter(),
    )
    answer = None
    for source in sources:
        _load_source(source, loaded, progress or (lambda _: None))
        answer = answer or source.log.lookalikes_of.get("payments", source.log.lookalikes)
        loaded.listings.flush()
        if change.currency == UNKNOWN_CURRENCY:
            currency = currency or source.log.currency or None
        if progress:
            progress(source.log)
    add_contacts(change, loaded.customers)
    if change.customer_ids or change.affects_costs or answer:
        join_duplicates(change, answer, may_ask=True)
    state_terms(change.connection, loaded.suppliers, change.id)
    change.currency = shop_currency(change, currency)
    return loaded


def _load_source(source: Source, loaded: Loaded, progress: Progress) -> None:
    of_tables, of_platforms = TableOrders(loaded.orders, source.log), PlatformOrders(loaded.orders)
    known = Fingerprints(loaded.orders, source.log, of_tables.list_unread)
    records = source.columns(known.are_stored) if isinstance(source, ColumnSource) else source.records()
    change = loaded.orders.change
    costs = CostLoader(change, source.log, loaded.orders.currency)
    for position, record in enumerate(records):
        if isinstance(record, Order):
            (of_tables if is_table(record.platform) else of_platforms).add(record)
        elif isinstance(record, OrderColumns):
            (of_tables if is_table(record.orders["platform"][0]) else of_platforms).add(known.salted(record))
        elif isinstance(record, Supplier):
            loaded.suppliers.append(record)
        elif isinstance(record, Cost):
            costs.add(record)
        elif isinstance(record, CostRule):
            remember_setting(change, COST_RULES, with_rule(cost_rules(change.connection), record))
        elif isinstance(record, Customer):
            loaded.customers.append(record)
        else:
            loaded.listings.add(record)
        if position % CHUNK == 0 or isinstance(record, OrderColumns):
            progress(source.log)
    of_tables.finish()
    of_platforms.finish()
    loaded.costs.update(costs.finish())


def orders_by_currency(connection: Connection) -> Counter[str]:
    named = select(orders.c.currency, func.count()).where(
        orders.c.currency != UNKNOWN_CURRENCY, orders.c.status != DUPLICATE
    )
    return Counter(dict(connection.execute(named.group_by(orders.c.currency)).all()))


def shop_currency(change: Change, asked_for: str | None) -> str:
    """While an order is in it, a shop changes its currency only when asked, and to one with more orders."""
    in_use = orders_by_currency(change.connection)
    preferred = [code for code in (change.currency, asked_for) if code and code in in_use]
    return max(preferred or sorted(in_use), key=in_use.__getitem__, default=asked_for or change.currency)
