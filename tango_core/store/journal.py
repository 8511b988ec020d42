"""Every write is one `Change`: an entry in the journal, what it replaced, and what must be derived again."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Table, insert, select, update

from tango_core.domain.assembled import Assembled
from tango_core.store import tables
from tango_core.store.bulk import chunks, insert_columns, next_id, refresh_statistics
from tango_core.store.costing import Costing
from tango_core.store.customers import refresh_customers
from tango_core.store.documents import TABLES, Document, delete_documents, insert_documents, read_documents
from tango_core.store.drafts import Drafts
from tango_core.store.ledger.blocks import store_facts, store_measures
from tango_core.store.ledger.extent import measure_extent
from tango_core.store.ledger.overheads import store_overheads
from tango_core.store.ledger.tables import ledger_blocks
from tango_core.store.products import rebuild_products
from tango_core.store.shop_settings import given_rates, read_rates

ChangeKind = Literal[
    "import",
    "order",
    "reset",
    "edit",
    "purchase",
    "delivery",
    "escalation",
    "undo",
    "demo",
    "migration",
    "restore",
    "copy",
    "link",
    "sync",
]
UNDOABLE: tuple[ChangeKind, ...] = ("import", "order", "reset", "edit", "purchase", "delivery", "escalation")
_MANY_ORDERS = 10_000
SYNCS = select(tables.changes.c.id).where(tables.changes.c.kind == "sync")


class Change:
    def __init__(self, connection: Connection, kind: ChangeKind, actor: str) -> None:
        self.connection = connection
        self.actor = actor
        self.id = next_id(connection, tables.changes)
        self.summary = ""
        # For an import's summary, from the steps that it shares with other changes.
        self.notes: list[str] = []
        # A later change that shares one of these keeps this one from being undone.
        self.subjects: set[str] = set()
        self.currency: str = connection.execute(select(tables.shop.c.currency)).scalar_one()
        # False for a change that keeps the products right by itself.
        self.affects_products = True
        # Once the change is made, what each of them was assembled from.
        self.products: Sequence[Assembled] = ()
        self.affects_costs = kind == "undo"
        self.kind = kind
        self.order_ids = array("q")
        self.customer_ids: set[int] = set()
        self._undoable = kind in UNDOABLE

    def add_drafts(self, drafts: Drafts, first_id: int) -> None:
        for table, columns in zip(TABLES, drafts.columns(first_id), strict=True):
            insert_columns(self.connection, table, columns)
        self.order_ids.extend(range(first_id, first_id + len(drafts)))
        self.customer_ids.update(drafts["customer_id"].tolist())

    def add_orders(self, documents: Sequence[Document]) -> None:
        insert_documents(self.connection, documents)
        self._touch(documents)

    def remove_orders(self, order_ids: Sequence[int]) -> None:
        for chunk in chunks(order_ids):
            documents = list(read_documents(self.connection, chunk).values())
            earlier = [each for each in documents if each.value("change_id") != self.id]
            for part, table in enumerate(TABLES):
                names = table.c.keys()
                self.keep(
                    table, [dict(zip(names, row, strict=True)) for each in earlier for row in each[part]]
                )
            delete_documents(self.connection, chunk)
            self._touch(documents)

    def keep(self, table: Table, rows: Sequence[Mapping[Any, Any]]) -> None:
        """Saves rows that are about to go, for `undo`."""
        if rows and self._undoable:
            saved = {"change_id": self.id, "table_name": table.name, "rows": [dict(row) for row in rows]}
            self.connection.execute(insert(tables.archive), saved)

    def _touch(self, documents: Sequence[Document]) -> None:
        self.order_ids.extend([document.orders[0][0] for document in documents])
        self.customer_ids.update([document.value("customer_id") for document in documents])


# Starts a change, for a request that may turn out to need none.
Begin = Callable[[], AbstractContextManager[Change]]


@contextmanager
def changing(connection: Connection, kind: ChangeKind, actor: str) -> Iterator[Change]:
    change = Change(connection, kind, actor)
    currency_before, before = change.currency, Costing(connection, change.currency)
    given = given_rates(connection)
    now = datetime.now().astimezone().isoformat("T", "seconds")
    entry = {"id": change.id, "at": now, "actor": actor, "kind": kind, "currency_before": currency_before}
    connection.execute(insert(tables.changes), entry | {"summary": ""})

    yield change

    if is_large := len(change.order_ids) >= _MANY_ORDERS:
        refresh_statistics(connection)
    rates = read_rates(connection, change.currency)
    everything = kind == "migration" or (change.currency, given_rates(connection)) != (currency_before, given)
    customers = range(next_id(connection, tables.customers)) if kind == "migration" else change.customer_ids
    change.order_ids.extend(refresh_customers(connection, customers))
    if kind in ("import", "sync"):
        # A newer Tango knows later rates.
        change.order_ids.extend(
            connection.scalars(select(ledger_blocks.c.id).where(ledger_blocks.c.unrated != ""))
        )
    blocks = store_facts(connection, rates, None if everything else change.order_ids)
    if change.affects_products or everything:
        change.products = rebuild_products(connection, rates)
    costing = Costing(connection, change.currency)
    store_measures(connection, blocks, before, costing)
    if everything or change.affects_costs or costing.rules != before.rules:
        store_overheads(connection, rates, costing.rules)
    if is_large:
        refresh_statistics(connection)
    outcome = {"summary": change.summary, "subjects": sorted(change.subjects)}
    connection.execute(update(tables.changes).where(tables.changes.c.id == change.id).values(outcome))
    connection.execute(
        update(tables.shop).values(
            currency=change.currency,
            extent=measure_extent(connection, costing)._asdict(),
            revision=tables.shop.c.revision + 1,
        )
    )


def skip_revisions_to(connection: Connection, revision: int) -> None:
    """A restored shop must not repeat a revision, or those who watch it would miss the change."""
    connection.execute(update(tables.shop).where(tables.shop.c.revision < revision).values(revision=revision))
