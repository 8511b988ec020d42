"""Brings back the orders that an earlier format let another of the same number replace.

They were kept for undo. Each gets a row of its own, and the archive is sorted again so that undo still works.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count, pairwise
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, insert, select, update

from tango_core.domain.order_numbers import unused
from tango_core.domain.outlines import Outline, comes_back_from, is_table, repeats_as_refunded
from tango_core.domain.records import Item
from tango_core.domain.reused_numbers import Pair, is_alike, on_the_same_day, other_orders
from tango_core.store.bulk import next_id
from tango_core.store.documents import TABLES, Document, lookup_form, read_documents
from tango_core.store.journal import Change
from tango_core.store.outlines import customer_keys, outline_of, read_items
from tango_core.store.tables import archive, changes, orders

_PART = {table.name: part for part, table in enumerate(TABLES)}
_OF_IMPORTS = archive.c.table_name.in_(_PART) & archive.c.change_id.in_(
    select(changes.c.id).where(changes.c.kind == "import")
)


class _Version(NamedTuple):
    document: Document
    outline: Outline


def bring_back_replaced(change: Change) -> None:
    connection = change.connection
    histories = _histories(connection, read_items(connection))
    moved: defaultdict[int, list[Pair]] = defaultdict(list)
    for old, new in (pair for versions in histories.values() for pair in pairwise(versions)):
        if old.outline.day != new.outline.day:
            moved[new.outline.change_id].append((new.outline, old.outline))
    restarts = {change_id for change_id, pairs in moved.items() if other_orders(pairs)}
    split = {order_id: _apart(versions, restarts) for order_id, versions in histories.items()}
    split = {order_id: lives for order_id, lives in split.items() if len(lives) > 1}
    _drop_from_archive(connection, set(split))
    new_ids = count(next_id(connection, orders))
    for order_id, lives in split.items():
        stored = histories[order_id][-1]
        taken = {stored.outline.number}
        for life in lives:
            documents = [each.document for each in life]
            if life[-1] is not stored:
                taken.add(number := unused(stored.outline.number, life[-1].outline.day, taken))
                new_id = next(new_ids)
                documents = [_as_order(each, new_id, number) for each in documents]
                change.add_orders(documents[-1:])
            for earlier, later in pairwise(documents):
                _archive(connection, earlier, later.value("change_id"))


def _histories(connection: Connection, items: Mapping[int, Item]) -> dict[int, list[_Version]]:
    """Of each table's order that an import has replaced: its versions, the stored one last."""
    kept: defaultdict[int, dict[int, Document]] = defaultdict(dict)
    for row in connection.execute(select(archive).where(_OF_IMPORTS).order_by(archive.c.id)):
        part = _PART[row.table_name]
        columns = TABLES[part].c
        for cells in row.rows:
            order_id = cells[columns[0].name]
            if not part and is_table(cells["platform"]):
                kept[order_id][row.change_id] = Document([], [], [], [], [], [])
            if document := kept.get(order_id, {}).get(row.change_id):
                document[part].append(tuple(cells.get(each.name, _blank(each)) for each in columns))
    stored = read_documents(connection, list(kept))
    documents = {key: [*kept[key].values(), stored[key]] for key in kept if stored[key].orders}
    keys = customer_keys(connection, [each for some in documents.values() for each in some])
    return {
        order_id: [
            _Version(each, outline_of(each, items, keys.get(each.value("customer_id"), ""))) for each in some
        ]
        for order_id, some in documents.items()
    }


def _blank(column: Column[Any]) -> object:
    """For a column that the earlier format lacked."""
    return None if column.nullable else column.type.python_type()


def _apart(versions: list[_Version], restarts: set[int]) -> list[list[_Version]]:
    """The versions of each order that has had the row."""
    lives: list[list[_Version]] = []
    for version in versions:
        new, last = version.outline, {life[-1].outline: life for life in lives}
        may_correct = new.change_id not in restarts and not new.brought_back
        old = on_the_same_day(new, list(last)) or next(
            _corrected(new, list(last) if may_correct else []), None
        )
        if old:
            last[old].append(version)
        else:
            lives.append([version])
    return lives


def _corrected(new: Outline, earlier: list[Outline]) -> Iterator[Outline]:
    for old in reversed(earlier):
        goes_back = (
            comes_back_from(old, new) or repeats_as_refunded(old, new) or repeats_as_refunded(new, old)
        )
        in_the_month = old.day.replace(day=1) == new.day.replace(day=1)
        if is_alike(new, old) and not goes_back and (in_the_month or new.has_the_lines_of(old)):
            yield old


def _as_order(document: Document, order_id: int, number: str) -> Document:
    moved = Document._make([(order_id, *row[1:]) for row in rows] for rows in document)
    return moved.with_values(number=number, lookup=lookup_form(number))


def _drop_from_archive(connection: Connection, order_ids: set[int]) -> None:
    for part_id in connection.scalars(select(archive.c.id).where(_OF_IMPORTS)).all() if order_ids else ():
        part = connection.execute(select(archive).where(archive.c.id == part_id)).one()
        key = TABLES[_PART[part.table_name]].c[0].name
        if len(rows := [row for row in part.rows if row[key] not in order_ids]) < len(part.rows):
            connection.execute(update(archive).where(archive.c.id == part_id).values(rows=rows))


def _archive(connection: Connection, document: Document, change_id: int) -> None:
    for table, rows in zip(TABLES, document.by_name(), strict=True):
        if rows:
            connection.execute(
                insert(archive), {"change_id": change_id, "table_name": table.name, "rows": rows}
            )
