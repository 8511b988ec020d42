"""The one mechanism under every workspace tool: immutable revisions, each a step from its parent.

An id means the state that replaying its steps gives. A squash only stores that state beside the step,
so it cannot change what an id means.
"""

import json
import re
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, one_line
from tango_core.workspace.lineage import Graph, ancestry
from tango_core.workspace.names import Names, Owner
from tango_core.workspace.settings import Settings
from tango_core.workspace.stores import Revision, Transaction

State = dict[str, Any]
MAX_STATE_CHARACTERS = 2_000_000
# No 0, 1, i, l or o, which get misread.
_ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
_ID = re.compile(rf"[a-z]{{3}}_[{_ID_LETTERS}]{{8}}")
# Keeping every squash would make a chain's size grow with the square of its length.
_SQUASHES_FOR_EACH_KEPT = 10
_SUMMARY_LENGTH = 300


class Kind(NamedTuple):
    name: str
    prefix: str
    # Changes a state in place, and grows it by no more than the step's size. It depends on nothing else.
    apply: Callable[[State, Any], None]
    # Whether an alias refuses to leave its history, where that would lose what people entered.
    holds_alias: bool = False


class Version(NamedTuple):
    """A revision with the state that it means."""

    kind: Kind
    revision: Revision
    state: State
    # The nearest revision, itself included, that holds a whole state.
    base: Revision
    # The state is no longer than this.
    size: int
    # The alias that it was reached by, which moves on with the next step.
    alias: str | None = None
    # The saved name that it was reached by, which does not move.
    saved_as: str | None = None
    # Of a new one: what its maker may not expect of the names.
    notes: Sequence[str] = ()

    @property
    def id(self) -> str:
        return self.revision.id


def short_id(prefix: str) -> str:
    return f"{prefix}_{''.join(secrets.choice(_ID_LETTERS) for _ in range(8))}"


class Revisions:
    """As one user sees them in one session, within one transaction."""

    def __init__(
        self, transaction: Transaction, owner: Owner, settings: Settings, now: float | None = None
    ) -> None:
        self._transaction, self._settings = transaction, settings
        self._now = int(time.time() if now is None else now)
        self.owner = owner
        self.names = Names(transaction, owner)

    def start(
        self, kind: Kind, state: State, summary: str, alias: str | None = None, parents: Sequence[str] = ()
    ) -> Version:
        """`parents` are what it was made from. They show in its history, and last as long as it does."""
        notes = list(self._taking(kind, alias, parents))
        revision = self._add(kind, parents, 0, summary, text := _within_limit(kind, state), None, alias)
        return Version(kind, revision, state, revision, len(text), alias, notes=notes)

    def step(
        self, parent: Version, step: Any, summary: str, alias: str | None = None, merged: Sequence[str] = ()
    ) -> Version:
        """It uses up `parent.state`. A new `alias` leaves the parent's where it is."""
        kind, base, text = parent.kind, parent.base, _json(step)
        kind.apply(parent.state, json.loads(text))
        depth, every = parent.revision.depth + 1, self._settings.squash_after(kind.name)
        size, squashed = parent.size + len(text), None
        if depth - base.depth >= every or size > MAX_STATE_CHARACTERS:
            size = len(squashed := _within_limit(kind, parent.state))
            span = every * _SQUASHES_FOR_EACH_KEPT
            if base.depth and base.depth // span == depth // span:
                self._transaction.unsquash(base.id)
        notes = list(self._taking(kind, alias, [parent.id, *merged]))
        if parent.saved_as:
            notes.append(
                f"The saved name '{parent.saved_as}' still means {parent.id}. Go on from the new id."
            )
        alias = alias or parent.alias
        revision = self._add(kind, [parent.id, *merged], depth, summary, text, squashed, alias)
        return Version(kind, revision, parent.state, revision if squashed else base, size, alias, notes=notes)

    def open(self, kind: Kind, reference: str) -> Version:
        revision, alias = self.find(kind.name, reference)
        saved_as = None if alias or reference == revision.id else reference
        return self.replay(kind, revision.id)._replace(alias=alias, saved_as=saved_as)

    def find(self, kind: str, reference: str) -> tuple[Revision, str | None]:
        """By id, alias or saved name. The second value is the reference if it is an alias."""
        by_id = self._transaction.get(reference) if _ID.fullmatch(reference) else None
        if by_id and self._may_see(by_id) and self._is_alive(by_id):
            if by_id.kind != kind:
                raise BadRequest(f"'{reference}' is an id for the `{by_id.kind}` tools, not for `{kind}`.")
            return by_id, None
        for scope, name in self.names.named(kind, reference):
            revision = self.known(name.revision_id)
            if name.is_saved or self._is_alive(revision):
                return revision, reference if scope == "session" else None
        raise BadRequest(
            f"No {kind} has the id or name '{clip(reference, 60)}' here. It may have expired, or belong to "
            "another `session_id`, token or shop. `middleware_list` shows what there is."
        )

    def known(self, revision_id: str) -> Revision:
        """For an id that came from the store, so that nobody's rights are in question."""
        if (revision := self._transaction.get(revision_id)) is None:
            raise BadRequest("That history has expired or been removed.")
        return revision

    def replay(self, kind: Kind, revision_id: str) -> Version:
        revision = base = self.known(revision_id)
        steps = []
        while base.depth and base.squashed is None:
            steps.append(base.step)
            base = self.known(base.parents[0])
        state = json.loads(whole := base.squashed or base.step)
        for step in reversed(steps):
            kind.apply(state, json.loads(step))
        return Version(kind, revision, state, base, len(whole) + sum(map(len, steps)))

    def graph(self) -> Graph:
        return self._transaction.lineages()

    def live_ids(self) -> set[str]:
        return self._alive(self.graph())

    def collect(
        self, kind: str | None = None, keep: Collection[str] | None = None, everywhere: bool = False
    ) -> tuple[int, int]:
        """Removes what has expired and, given ids to `keep`, the session's own that they and no name need.

        `kind` narrows what is its own, and `everywhere` widens that to all the user's, aliased or not.
        Gives how many of those went and how many are left.
        """
        graph, owner = self.graph(), self.owner
        own = {
            revision_id
            for revision_id, each in graph.items()
            if each.user == owner.user
            and (everywhere or each.session == owner.session)
            and kind in (None, each.kind)
        }
        aliased = [] if everywhere else [name.revision_id for _, name in self.names.all(["session"])]
        gone = graph.keys() - self._alive(graph, () if keep is None else own.difference(keep, aliased))
        self._transaction.remove(gone)
        return len(own & gone), len(own - gone)

    def _alive(self, graph: Graph, dropped: Collection[str] = ()) -> set[str]:
        fresh = {revision_id for revision_id, each in graph.items() if each.expires_at > self._now}
        return ancestry(graph, [*fresh.difference(dropped), *self._transaction.saved_ids()])

    def _is_alive(self, revision: Revision) -> bool:
        """An old one lives on as the ancestor of a newer or a saved one."""
        return revision.expires_at > self._now or revision.id in self.live_ids()

    def _may_see(self, revision: Revision) -> bool:
        """Saving something opens its history to those that it is saved for."""
        if (revision.user, revision.session) == (self.owner.user, self.owner.session):
            return True
        return revision.id in ancestry(self.graph(), (name.revision_id for _, name in self.names.all()))

    def _taking(self, kind: Kind, alias: str | None, parents: Sequence[str]) -> Iterator[str]:
        """Notes on moving an alias from a revision that the new one is not made from."""
        earlier = self.names.within("session", kind.name, alias) if alias else None
        if earlier is None or earlier.revision_id in parents:
            return
        graph = self.graph()
        if earlier.revision_id in ancestry(graph, parents) or earlier.revision_id not in self._alive(graph):
            return
        if kind.holds_alias:
            raise BadRequest(
                f"'{alias}' names {earlier.revision_id}, which this would leave behind. "
                f"To go on with that one, give '{alias}' as the id. Otherwise choose another alias."
            )
        yield f"'{alias}' named {earlier.revision_id} until now. This is not made from that one."

    def _add(
        self,
        kind: Kind,
        parents: Sequence[str],
        depth: int,
        summary: str,
        step: str,
        squashed: str | None,
        alias: str | None,
    ) -> Revision:
        if self._transaction.count(self.owner.user) >= (most := self._settings.max_revisions):
            raise BadRequest(
                f"This user's workspace is full, at {most:,} revisions. `middleware_gc` makes room, and the "
                "setting `max_revisions` raises the limit."
            )
        while self._transaction.get(revision_id := short_id(kind.prefix)):
            pass
        revision = Revision(
            id=revision_id,
            kind=kind.name,
            user=self.owner.user,
            session=self.owner.session,
            parents=tuple(parents),
            depth=depth,
            summary=clip(one_line(summary), _SUMMARY_LENGTH),
            step=step,
            squashed=squashed,
            created_at=self._now,
            expires_at=self._now + round(self._settings.expire_after_days * 86_400),
        )
        self._transaction.add(revision)
        if alias:
            self.names.point("session", kind.name, alias, revision.id)
        return revision


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _within_limit(kind: Kind, state: State) -> str:
    if len(text := _json(state)) > MAX_STATE_CHARACTERS:
        raise BadRequest(
            f"That would take the {kind.name} past {MAX_STATE_CHARACTERS:,} characters. Split it in two."
        )
    return text
