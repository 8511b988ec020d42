"""A store that lasts as long as the process."""

import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tango_core.workspace.stores.protocol import Lineage, Name, Revision, Store, Transaction


@dataclass
class _Contents:
    revisions: dict[str, Revision] = field(default_factory=dict)
    by_key: dict[tuple[str, str, str], Name] = field(default_factory=dict)

    def add(self, revision: Revision) -> None:
        self.revisions[revision.id] = revision

    def get(self, revision_id: str) -> Revision | None:
        return self.revisions.get(revision_id)

    def unsquash(self, revision_id: str) -> None:
        self.add(self.revisions[revision_id]._replace(squashed=None))

    def remove(self, revision_ids: Collection[str]) -> None:
        for revision_id in revision_ids:
            del self.revisions[revision_id]
        self.by_key = {key: name for key, name in self.by_key.items() if name.revision_id in self.revisions}

    def count(self, user: str) -> int:
        return [each.user for each in self.revisions.values()].count(user)

    def lineages(self) -> dict[str, Lineage]:
        return {
            each.id: Lineage(each.kind, each.user, each.session, each.parents, each.expires_at)
            for each in self.revisions.values()
        }

    def set_name(self, name: Name) -> None:
        self.by_key[name[:3]] = name

    def name(self, scope: str, kind: str, name: str) -> Name | None:
        return self.by_key.get((scope, kind, name))

    def names(self, scope: str) -> Iterable[Name]:
        return [name for name in self.by_key.values() if name.scope == scope]

    def remove_name(self, name: Name) -> None:
        del self.by_key[name[:3]]

    def saved_ids(self) -> Iterable[str]:
        return [name.revision_id for name in self.by_key.values() if name.is_saved]


class MemoryStore(Store):
    """A writer works on a copy, so readers need no lock."""

    def __init__(self) -> None:
        self._contents = _Contents()
        self._turn = threading.Lock()

    @property
    def is_unused(self) -> bool:
        return not self._contents.revisions

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        yield self._contents

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self._turn:
            copy = _Contents(self._contents.revisions.copy(), self._contents.by_key.copy())
            yield copy
            self._contents = copy
