"""What has been said of each supplier. The latest statement that was not undone holds."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, insert, select

from tango_core.domain.listings import MERCHANT
from tango_core.domain.records import Supplier
from tango_core.domain.text import fold
from tango_core.store.tables import products, stands, supplier_terms

_STANDING = select(supplier_terms).where(stands(supplier_terms)).order_by(supplier_terms.c.id)


def supplier_of(product: Any) -> str:
    """A product with no supplier of its own is bought from its vendor."""
    return str(product.supplier or product.vendor)


def lead_times(connection: Connection) -> dict[str, int]:
    """In days, by folded name."""
    return {row.key: row.lead_time_days for row in connection.execute(_STANDING)}


def supplier_names(connection: Connection) -> dict[str, str]:
    """One spelling for each folded name that a product has."""
    names = map(supplier_of, connection.execute(select(products.c.supplier, products.c.vendor).distinct()))
    return {fold(name): name for name in sorted(names, reverse=True) if name}


def state_terms(connection: Connection, suppliers: Iterable[Supplier], change_id: int) -> None:
    """A source that repeats itself states nothing, so an edit outlives the same sheet's next import."""
    said = {(row.origin, row.key): row.lead_time_days for row in connection.execute(_STANDING)}
    for origin, name, days in suppliers:
        if origin == MERCHANT or said.get((origin, fold(name))) != days:
            row = {"origin": origin, "key": fold(name), "lead_time_days": days, "change_id": change_id}
            connection.execute(insert(supplier_terms), row)
