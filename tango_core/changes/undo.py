"""The journal, and which of its entries can be taken back."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Row, select

from tango_core.changes.models import Journal, JournalEntry
from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.store.bulk import next_id
from tango_core.store.journal import UNDOABLE, Change
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import changes, links
from tango_core.store.undo import take_back

_STANDING = changes.c.kind.in_(UNDOABLE) & changes.c.undone_by.is_(None)
_ONLY_AS_THE_LATEST = ("order", "reset")


def journal(snapshot: Snapshot, limit: int) -> Journal:
    allowed = {change_id for change_id, blocker in _blockers(snapshot.connection) if blocker is None}
    # A hundred syncs a day would bury everything else, so each platform shows only its last.
    shown = select(changes).where((changes.c.kind != "sync") | changes.c.id.in_(select(links.c.change_id)))
    rows = snapshot.connection.execute(shown.order_by(changes.c.id.desc()).limit(limit))
    entries = [
        JournalEntry(**row._asdict(), undone=row.undone_by is not None, can_undo=row.id in allowed)
        for row in rows
    ]
    return Journal(**snapshot.header(), changes=entries)


def undo(change: Change, change_id: int | None, imports_unasked: bool = True) -> int:
    """Says which it was. Without `imports_unasked`, an import is taken back only by its number."""
    connection = change.connection
    blockers = dict(_blockers(connection))
    if change_id is None and not blockers:
        raise BadRequest("There is nothing to undo in this shop.")
    entry = _entry(connection, max(blockers) if change_id is None else change_id)
    if entry.undone_by is not None:
        raise NotAllowed(f"Change {entry.id} has already been undone.")
    if entry.id not in blockers:
        raise NotAllowed(f"Change {entry.id} is only a log entry, and cannot be undone: {entry.summary}.")
    if blocker := blockers[entry.id]:
        raise NotAllowed(
            f"Change {entry.id} cannot be undone, because change {blocker} depends on it: "
            f"{_entry(connection, blocker).summary}. Undo that one first."
        )
    if entry.kind == "import" and change_id is None and not imports_unasked:
        raise NotAllowed(
            f"The latest change is an import: {entry.summary}. To take it back, give `change_id` {entry.id}."
        )
    take_back(change, entry.id)
    change.summary = f"Undid change {entry.id}: {entry.summary}"
    return int(entry.id)


def _entry(connection: Connection, change_id: int) -> Row[*tuple[Any, ...]]:
    known = 0 < change_id < next_id(connection, changes)
    if (
        not known
        or (entry := connection.execute(select(changes).where(changes.c.id == change_id)).first()) is None
    ):
        raise BadRequest(f"There is no change {change_id}. `tango undo --list` shows the latest ones.")
    return entry


def _blockers(connection: Connection) -> Iterator[tuple[int, int | None]]:
    """Each change that stands, with the latest one that depends on it.

    Imports never touch what was entered in Tango, so they wait only for later imports.
    """
    latest: dict[str, int] = {}
    standing = select(changes.c.id, changes.c.kind, changes.c.subjects).where(_STANDING)
    for change_id, kind, subjects in connection.execute(standing.order_by(changes.c.id.desc())):
        about = ["imports"] if kind == "import" else subjects or []
        # An edit from before subjects were kept may have been about anything.
        must_be_latest = kind in _ONLY_AS_THE_LATEST or (kind == "edit" and subjects is None)
        later = [latest.get(subject, 0) for subject in (["anything"] if must_be_latest else about)]
        yield change_id, max(later, default=0) or None
        for subject in ("anything", *about):
            latest.setdefault(subject, change_id)
