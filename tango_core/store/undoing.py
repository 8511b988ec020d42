"""Takes a change back: removes the rows it wrote and returns those it archived."""

from sqlalchemy import delete, insert, select, update

from tango_core.store import tables
from tango_core.store.escalations import take_back_escalating
from tango_core.store.journal import Change


def take_back(change: Change, change_id: int) -> None:
    connection = change.connection
    written = select(tables.orders.c.id).where(tables.orders.c.change_id == change_id)
    change.remove_orders(connection.scalars(written).all())
    listed = select(tables.contacts.c.customer_id).where(tables.contacts.c.change_id == change_id)
    change.customer_ids.update(connection.scalars(listed))
    for table in (tables.stock_counts, tables.listings, tables.contacts):
        connection.execute(delete(table).where(table.c.change_id == change_id))
    take_back_escalating(connection, change_id)

    archived = tables.archive.c.change_id == change_id
    for part_id in connection.scalars(select(tables.archive.c.id).where(archived)).all():
        part = connection.execute(select(tables.archive).where(tables.archive.c.id == part_id)).one()
        connection.execute(insert(tables.metadata.tables[part.table_name]), part.rows)
        if part.table_name == tables.orders.name:
            change.order_ids.extend(row["id"] for row in part.rows)
            change.customer_ids.update(row["customer_id"] for row in part.rows)
    connection.execute(delete(tables.archive).where(archived))

    entry = tables.changes.c.id == change_id
    undone = connection.execute(select(tables.changes).where(entry)).one()
    # Only an import sets the currency, and one made before an edit may have been undone since.
    if undone.kind == "import":
        change.currency = undone.currency_before
    connection.execute(update(tables.changes).where(entry).values(undone_by=change.id))
