"""Aliases, which belong to a session, and saved names, which last."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from tango_core.domain.errors import NotAllowed
from tango_core.domain.text import fold
from tango_core.workspace.stores import Name, Transaction

# Whoever reaches Tango without a token.
LOCAL_USER = "local"
Scope = Literal["session", "personal", "workspace", "shared"]


@dataclass(frozen=True)
class Owner:
    user: str = LOCAL_USER
    session: str = ""
    # Only the dictionary has names of a workspace.
    workspace_id: str = ""
    read_only: bool = False


class Names:
    """A name is found in any case and accents. One in a narrower scope shadows one in a wider."""

    def __init__(self, transaction: Transaction, owner: Owner) -> None:
        self._transaction, self._owner = transaction, owner
        holders: dict[Scope, list[str]] = {
            "session": [owner.user, owner.session],
            "personal": [owner.user],
            **({"workspace": [fold(owner.workspace_id)]} if owner.workspace_id else {}),
            "shared": [],
        }
        self._keys = {scope: json.dumps([scope, *holder]) for scope, holder in holders.items()}

    def named(self, kind: str, name: str) -> Iterator[tuple[Scope, Name]]:
        """The narrowest first."""
        for scope, key in self._keys.items():
            if found := self._transaction.name(key, kind, fold(name)):
                yield scope, found

    def all(self, scopes: Iterable[Scope] | None = None) -> Iterator[tuple[Scope, Name]]:
        for scope in scopes or self._keys:
            yield from ((scope, name) for name in sorted(self._transaction.names(self._keys[scope])))

    def within(self, scope: Scope, kind: str, name: str) -> Name | None:
        return self._transaction.name(self._keys[scope], kind, fold(name))

    def point(self, scope: Scope, kind: str, name: str, revision_id: str, description: str = "") -> None:
        if scope != "session" and (earlier := self.within(scope, kind, name)):
            self._refuse_anothers(earlier)
        key = self._keys[scope], kind, fold(name)
        self._transaction.set_name(
            Name(*key, name, revision_id, self._owner.user, description, scope != "session")
        )

    def remove(self, name: Name) -> None:
        self._refuse_anothers(name)
        self._transaction.remove_name(name)

    def _refuse_anothers(self, name: Name) -> None:
        """Other people's writes may go by that name."""
        if self._owner.read_only and name.user != self._owner.user:
            raise NotAllowed("Someone else saved that name, and this connection is read-only.")
