"""Applies a draft to the shop as one change, and only once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from sqlalchemy import func, select

from tango_core.changes.models import UpdateQuery
from tango_core.changes.updates import update_products
from tango_core.domain.errors import BadRequest
from tango_core.domain.replies import Query, Reply
from tango_core.store.journal import Begin, Change, ChangeKind
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import changes
from tango_core.workspace.models.common import Applied
from tango_core.workspace.revisions import Version

AnyQuery = TypeVar("AnyQuery", bound=Query)


class Plan(NamedTuple):
    """A change that has been checked against the shop."""

    effect: str
    make: Callable[[Begin], Reply]
    # What to know before agreeing to it.
    notes: Sequence[str] = ()


class Applier(NamedTuple):
    """How one of the built-in drafts changes the shop."""

    kind: ChangeKind
    # Raises an error for what the shop cannot take.
    plan: Callable[[Snapshot, Any], Plan]


class Ready(NamedTuple):
    """A valid draft. It is planned again under the shop's lock, since the shop may have changed."""

    version: Version
    applier: Applier
    content: Any
    notes: Sequence[str]


def as_query(model: type[AnyQuery], given: Mapping[str, Any]) -> AnyQuery:
    """The shop's own rules, which are finer than a schema's."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "/".join(map(str, fault["loc"]))
        raise BadRequest(f"`{place}`: {fault['msg'].removeprefix('Value error, ')}.") from None


def updating(snapshot: Snapshot, query: UpdateQuery, begin: Begin) -> Reply:
    with begin() as change:
        return update_products(snapshot, change, query)


def apply_once(snapshot: Snapshot, begin: Begin, ready: Ready) -> Applied:
    """The shop's own journal remembers the draft, so the two cannot disagree and an undo frees it again."""
    draft, revision = f"draft {ready.version.state['draft']}", f"revision {ready.version.id}"
    standing = select(changes).where(changes.c.kind == ready.applier.kind, changes.c.undone_by.is_(None))
    if ready.applier.kind == "order":
        # A reset removes the simulated orders without undoing their changes.
        reset = select(func.max(changes.c.id)).where(changes.c.kind == "reset", changes.c.undone_by.is_(None))
        standing = standing.where(changes.c.id > (snapshot.connection.scalar(reset) or 0))
    for earlier in snapshot.connection.execute(standing):
        if revision in (earlier.subjects or ()):
            header = snapshot.header([f"Nothing new was done: this was applied as change {earlier.id}."])
            return Applied(**header, applied=False, change_id=earlier.id, summary=earlier.summary)
        if draft in (earlier.subjects or ()):
            raise BadRequest(
                f"Nothing was changed: another revision of this was applied as change {earlier.id} "
                f"({earlier.summary}). Undo that first, or start a new one."
            )
    made: list[Change] = []

    @contextmanager
    def marking() -> Iterator[Change]:
        with begin() as change:
            change.subjects.update((draft, revision))
            made.append(change)
            yield change

    plan = ready.applier.plan(snapshot, ready.content)
    reply = plan.make(marking)
    return Applied(
        **snapshot.header(ready.notes, reply.notes, plan.notes),
        applied=bool(made),
        change_id=made[0].id if made else None,
        summary=made[0].summary if made else "Nothing was stored",
        result=reply.model_dump(mode="json", exclude={*Reply.model_fields, "summary", "change_id"}),
    )
