"""Takes a change back: removes the rows it wrote and returns those it archived."""

from sqlalchemy import Connection, delete, insert, select, update

from tango_core.store import tables
from tango_core.store.bulk import next_id
from tango_core.store.documents import TABLES
from tango_core.store.duplicates import join_duplicates
from tango_core.store.escalations import take_back_escalating
from tango_core.store.journal import SYNCS, Change
from tango_core.store.old_orders import mend_orders


def take_back(change: Change, change_id: int) -> None:
    connection = change.connection
    written = select(tables.orders.c.id).where(tables.orders.c.change_id == change_id)
    removed = connection.scalars(written).all()
    change.remove_orders(removed)
    entry = tables.changes.c.id == change_id
    undone = connection.execute(select(tables.changes).where(entry)).one()
    # An order that a sync has since rewritten or deleted stays as the sync left it.
    may_return = set(removed) if undone.kind == "import" else None
    listed = select(tables.contacts.c.customer_id).where(tables.contacts.c.change_id == change_id)
    change.customer_ids.update(connection.scalars(listed))
    paid_for = select(tables.costs.c.order_id).where(tables.costs.c.change_id == change_id)
    change.order_ids.extend({*connection.scalars(paid_for)} - {0})
    for table in (tables.stock_counts, tables.listings, tables.contacts, tables.costs):
        connection.execute(delete(table).where(table.c.change_id == change_id))
    take_back_escalating(connection, change_id)

    archived = tables.archive.c.change_id == change_id
    for part_id in connection.scalars(select(tables.archive.c.id).where(archived)).all():
        part = connection.execute(select(tables.archive).where(tables.archive.c.id == part_id)).one()
        table, rows = tables.metadata.tables[part.table_name], part.rows
        if may_return is not None and table in TABLES:
            rows = [row for row in rows if row[table.columns[0].name] in may_return]
        if table is tables.costs:
            # A sync's fees may have taken their ids.
            rows = [row | {"id": new} for new, row in enumerate(rows, next_id(connection, table))]
            change.order_ids.extend({row["order_id"] for row in rows} - {0})
        if rows:
            connection.execute(insert(table), rows)
        if table is tables.orders:
            change.order_ids.extend(row["id"] for row in rows)
            change.customer_ids.update(row["customer_id"] for row in rows)
    connection.execute(delete(tables.archive).where(archived))
    if _was_upgraded_since(connection, change_id):
        mend_orders(change, change.order_ids)

    # Only an import or a sync sets the currency, and one made before an edit may have been undone since.
    if undone.kind == "import" and not connection.scalar(SYNCS.where(tables.changes.c.id > change_id)):
        change.currency = undone.currency_before
    connection.execute(update(tables.changes).where(entry).values(undone_by=change.id))
    if undone.kind == "import":
        join_duplicates(change)


def _was_upgraded_since(connection: Connection, change_id: int) -> bool:
    upgrades = select(tables.changes.c.id).where(tables.changes.c.kind == "migration")
    return connection.scalar(upgrades.where(tables.changes.c.id > change_id).limit(1)) is not None
