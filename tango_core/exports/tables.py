"""A shop as the tables of `domain.exported.COLUMNS`. Amounts are in major units."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, select

from tango_core.domain.ad_spend import AD_PLATFORMS
from tango_core.domain.cost_history import cost_history_text
from tango_core.domain.periods import day_from
from tango_core.domain.quantities import as_stated
from tango_core.exports.cells import Cells, Columns, by_column, from_micros, major, named
from tango_core.exports.orders import order_tables
from tango_core.store.bulk import chunks
from tango_core.store.contacts import latest_contacts
from tango_core.store.paid_costs import COUNTS, daily_ad_spend
from tango_core.store.shop_settings import cost_rules
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import TERMS, read_terms, supplier_names
from tango_core.store.tables import IS_BUNDLE, costs, orders, products


def tables_of(snapshot: Snapshot) -> Iterator[tuple[str, Columns]]:
    """A few thousand rows at a time, each with its table's name."""
    connection = snapshot.connection
    listed = connection.execute(select(products).order_by(products.c.id)).mappings()
    yield from _in_parts("products", (_product(row, snapshot.currency) for row in listed))
    yield from order_tables(snapshot)
    yield from _in_parts("customers", map(_customer, latest_contacts(connection)))
    names = supplier_names(connection)
    yield from _in_parts(
        "suppliers",
        (
            {"supplier": names.get(key, key), **{term: terms.shown(term) for term in TERMS}}
            for key, terms in read_terms(connection).items()
        ),
    )
    yield from _in_parts("bundles", _components(connection))
    joined = select(costs, orders.c.lookup.label("joined")).outerjoin(orders, orders.c.id == costs.c.order_id)
    listed_costs = joined.where(costs.c.platform.not_in(AD_PLATFORMS), COUNTS).order_by(
        costs.c.day, costs.c.id
    )
    yield from _in_parts("costs", map(_cost, connection.execute(listed_costs).mappings()))
    of_ads = "platform", "currency", "description", "day", "amount"
    spent = (dict(zip(of_ads, each, strict=True), category="ads") for each in daily_ad_spend(connection))
    yield from _in_parts("costs", map(_cost, spent))
    yield from _in_parts("cost_rules", (rule._asdict() for rule in cost_rules(connection)))


def _in_parts(table: str, rows: Iterable[Cells]) -> Iterator[tuple[str, Columns]]:
    return ((table, by_column(table, chunk)) for chunk in chunks(rows))


def _components(connection: Connection) -> Iterator[Cells]:
    bundles = connection.execute(select(products).where(IS_BUNDLE).order_by(products.c.id)).all()
    keys = dict(connection.execute(select(products.c.id, products.c.key)).all()) if bundles else {}
    for bundle in bundles:
        for part, units in bundle.components:
            yield {
                "bundle_sku": bundle.sku or bundle.key,
                "component_sku": keys[part],
                "quantity": as_stated(units),
            }


def _customer(contact: Any) -> Cells:
    return {**contact._mapping, "customer_id": contact.key, "customer": contact.name, "as_of": contact.at}


def _cost(row: Mapping[Any, Any]) -> Cells:
    return {
        **row,
        "date": day_from(row["day"]).isoformat(),
        "amount": major(row["amount"], row["currency"]),
        "currency": named(row["currency"]),
        "order_id": row.get("lookup"),
        "joined_to": None if row.get("joined") == row.get("lookup") else row["joined"],
        "paid": major(row.get("paid"), row["currency"]),
    }


def _product(row: Mapping[Any, Any], currency: str) -> Cells:
    return {
        **row,
        "product_id": row["key"],
        "price": from_micros(row["price"]),
        "cost": from_micros(row["cost"]),
        "cost_history": cost_history_text(row["cost_history"]) if len(row["cost_history"]) > 1 else "",
        "currency": named(currency),
        "stock": None if row["stock"] is None else as_stated(row["stock"]),
        # Dated by its count, the stock would lose the later sales again when it is imported.
        "stock_date": row["stock_until"],
        "published": bool(row["published"]),
        "price_is_last_sold": bool(row["price_is_last_sold"]),
        "in_catalogue": bool(row["listed"]),
        "title": row["family"] if row["listed"] else row["name"],
        "options": "\n".join(row["options"]) if row["listed"] else "",
        "tags": ", ".join(row["tags"]),
    }
