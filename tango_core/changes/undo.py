"""The journal, and which of its entries can be taken back."""

from sqlalchemy import Connection, func, select

from tango_core.changes.models import Journal, JournalEntry
from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.store.journal import UNDOABLE, Change
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import changes
from tango_core.store.undoing import take_back

_STANDING = changes.c.kind.in_(UNDOABLE) & changes.c.undone_by.is_(None)


def journal(snapshot: Snapshot, limit: int) -> Journal:
    allowed = _undoable(snapshot.connection)
    rows = snapshot.connection.execute(select(changes).order_by(changes.c.id.desc()).limit(limit))
    entries = [
        JournalEntry(**row._asdict(), undone=row.undone_by is not None, can_undo=row.id in allowed)
        for row in rows
    ]
    return Journal(**snapshot.header(), changes=entries)


def undo(change: Change, change_id: int | None) -> None:
    allowed = _undoable(change.connection)
    if not allowed:
        raise BadRequest("There is nothing to undo in this shop.")
    if change_id is None:
        change_id = max(allowed)
    if change_id not in allowed:
        raise NotAllowed(
            f"Change {change_id} cannot be undone: only the latest change and the latest import can. "
            "`tango undo --list` shows them."
        )
    take_back(change, change_id)
    summary = change.connection.scalar(select(changes.c.summary).where(changes.c.id == change_id))
    change.summary = f"Undid change {change_id}: {summary}"


def _undoable(connection: Connection) -> set[int]:
    """Imports never touch the merchant's edits or simulated orders, so those need not be undone first."""
    latest = select(func.max(changes.c.id)).where(_STANDING)
    found = connection.scalar(latest), connection.scalar(latest.where(changes.c.kind == "import"))
    return {change_id for change_id in found if change_id is not None}
