"""What has been said of each supplier. The latest statement of a term that was not undone holds."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select

from tango_core.domain.listings import MERCHANT
from tango_core.domain.money import from_micros, to_micros
from tango_core.domain.records import Supplier
from tango_core.domain.text import fold
from tango_core.store.tables import products, stands, supplier_terms

TERMS = Supplier._fields[2:]
_STANDING = select(supplier_terms).where(stands(supplier_terms)).order_by(supplier_terms.c.id)


class Terms(NamedTuple):
    """Amounts are in millionths, and 0 where there is none."""

    lead_time_days: int | None = None
    min_order_value: int = 0
    free_freight_from: int = 0
    freight: int = 0
    order_day: str = "any"
    # The change that stated the lead time.
    lead_time_change: int = 0

    def shown(self, term: str) -> Any:
        """None where there is none."""
        value = getattr(self, term)
        if term == "lead_time_days":
            return value
        return None if value in (0, "any") else value if term == "order_day" else from_micros(value)


def supplier_of(product: Any) -> str:
    """A product with no supplier of its own is bought from its vendor."""
    return str(product.supplier or product.vendor)


def read_terms(connection: Connection) -> dict[str, Terms]:
    """By folded name."""
    terms: dict[str, Terms] = {}
    for row in connection.execute(_STANDING):
        stated = _stated(row) | ({} if row.lead_time_days is None else {"lead_time_change": row.change_id})
        terms[row.key] = terms.get(row.key, Terms())._replace(**stated)
    return terms


def supplier_names(connection: Connection) -> dict[str, str]:
    """One spelling for each folded name that a product has."""
    names = map(supplier_of, connection.execute(select(products.c.supplier, products.c.vendor).distinct()))
    return {fold(name): name for name in sorted(names, reverse=True) if name}


def state_terms(connection: Connection, suppliers: Iterable[Supplier], change_id: int) -> None:
    """A source that repeats itself states nothing, so an edit outlives the same sheet's next import."""
    said = {
        (x.origin, x.key, term): value
        for x in connection.execute(_STANDING)
        for term, value in _stated(x).items()
    }
    for supplier in suppliers:
        origin, key = supplier.origin, fold(supplier.name)
        stated = {
            term: to_micros(x) if isinstance(x, Decimal) else x for term, x in _stated(supplier).items()
        }
        if news := {
            term: x for term, x in stated.items() if origin == MERCHANT or said.get((origin, key, term)) != x
        }:
            connection.execute(
                insert(supplier_terms), news | {"origin": origin, "key": key, "change_id": change_id}
            )


def _stated(statement: Any) -> dict[str, Any]:
    return {term: value for term in TERMS if (value := getattr(statement, term)) is not None}
