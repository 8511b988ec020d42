"""The merchant's own terms for suppliers."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from pydantic.alias_generators import to_camel
from sqlalchemy import select

from tango_core.catalog.lookup import (
    supplier_named,
)
from tango_core.changes.models import Edit, SupplierUpdate
from tango_core.domain.advice import argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.listings import MERCHANT
from tango_core.domain.records import Supplier
from tango_core.domain.text import counted, fold, some_of
from tango_core.store.journal import Change
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import TERMS, Terms, read_terms, state_terms, supplier_of
from tango_core.store.tables import products


def update_suppliers(
    snapshot: Snapshot, change: Change, updates: Sequence[SupplierUpdate], notes: list[str]
) -> list[Edit]:
    connection = snapshot.connection
    stated = {
        supplier_named(snapshot, x.supplier): x.model_dump(exclude={"supplier"}, exclude_none=True)
        for x in updates
    }
    if len(stated) < len(updates):
        raise BadRequest("A supplier is listed twice. Give all its terms in one entry.")
    if bare := [name for name, terms in stated.items() if not terms]:
        raise BadRequest(
            f"Nothing to update for {bare[0]}. Give a term, such as {argument('lead_time_days')}."
        )
    before = read_terms(connection)
    for name, terms in stated.items():
        amounts: dict[str, Any] = {term: Decimal(str(x)) for term, x in terms.items() if isinstance(x, float)}
        state_terms(connection, [Supplier(MERCHANT, name, **terms | amounts)], change.id)
    change.subjects.update(f"supplier {fold(name)}" for name in stated)

    folded = {fold(name): terms.get("lead_time_days") for name, terms in stated.items()}
    columns = products.c.name, products.c.supplier, products.c.vendor, products.c.lead_time_days
    with_their_own = select(*columns).where(products.c.lead_time_days.is_not(None)).order_by(products.c.id)
    differing = [
        row.name
        for row in connection.execute(with_their_own)
        if folded.get(fold(supplier_of(row))) not in (None, row.lead_time_days)
    ]
    if differing:
        notes.append(
            f"A lead time of their own stands for {counted(len(differing), 'product')}: {some_of(differing)}."
        )
    after = read_terms(connection)
    return [
        Edit(product_id=None, name=name, field=to_camel(term), before=old, after=new)
        for name in stated
        for term in TERMS
        if (old := before.get(fold(name), Terms()).shown(term)) != (new := after[fold(name)].shown(term))
    ]
