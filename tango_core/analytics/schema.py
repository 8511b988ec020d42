"""The tables that hold a shop's own facts."""

from tango_core.analytics.models import Data, Meta, StoredColumn, StoredTable
from tango_core.store import tables
from tango_core.store.snapshot import Snapshot

_SHOWN = (
    tables.products,
    tables.customers,
    tables.orders,
    tables.items,
    *tables.ORDER_PARTS,
    tables.stock_counts,
)
_NOTE = (
    "No tool takes SQL: `sales_report` and the other tools answer from these tables. "
    "Amounts are stored in minor units, prices in millionths, and days as days since 1970."
)


def database_schema(snapshot: Snapshot) -> Data[StoredTable]:
    rows = [
        StoredTable(
            table=table.name,
            columns=[
                StoredColumn(
                    name=column.name,
                    type=str(column.type),
                    nullable=bool(column.nullable),
                    primary_key=column.primary_key,
                    references=next((key.target_fullname for key in column.foreign_keys), None),
                )
                for column in table.columns
            ],
        )
        for table in _SHOWN
    ]
    meta = Meta(**snapshot.header([_NOTE]), count=len(rows), total_matches=len(rows), next_cursor=None)
    return Data[StoredTable](data=rows, meta=meta)
