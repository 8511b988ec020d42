"""All that a store must do. It never looks inside a step or a state, and it knows no rule."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol


class Revision(NamedTuple):
    id: str
    kind: str
    user: str
    session: str
    # The first is the one that `step` applies to.
    parents: tuple[str, ...]
    # Steps since the chain's start. At 0, `step` is the whole state.
    depth: int
    summary: str
    # JSON, like `squashed`.
    step: str
    # The state after `step`. It only saves replaying, and is the one field that may change.
    squashed: str | None
    # Seconds since 1970.
    created_at: int
    expires_at: int


class Lineage(NamedTuple):
    """Of a revision, what walking the whole graph needs."""

    kind: str
    user: str
    session: str
    parents: tuple[str, ...]
    expires_at: int


class Name(NamedTuple):
    """The first three fields are its key."""

    scope: str
    kind: str
    name: str
    # As it was written.
    spelling: str
    revision_id: str
    user: str
    description: str
    # A saved name keeps its revision from expiring. An alias does not.
    is_saved: bool


class Transaction(Protocol):
    def add(self, revision: Revision) -> None:
        """Its id is new."""

    def get(self, revision_id: str) -> Revision | None: ...

    def unsquash(self, revision_id: str) -> None: ...

    def remove(self, revision_ids: Collection[str]) -> None:
        """With the names that point to them."""

    def count(self, user: str) -> int: ...

    def lineages(self) -> dict[str, Lineage]:
        """Of every revision, by id."""

    def set_name(self, name: Name) -> None:
        """In place of any with the same key."""

    def name(self, scope: str, kind: str, name: str) -> Name | None: ...

    def names(self, scope: str) -> Iterable[Name]: ...

    def remove_name(self, name: Name) -> None: ...

    def saved_ids(self) -> Iterable[str]:
        """The revisions that a saved name points to, in any scope."""


class Store(ABC):
    @property
    def is_unused(self) -> bool:
        """True spares a caller from looking. False is always safe."""
        return False

    @abstractmethod
    def reading(self) -> AbstractContextManager[Transaction]:
        """One consistent view."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Transaction]:
        """Writers take turns, also across processes. An exception takes everything back."""
