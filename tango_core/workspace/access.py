"""One user's way into one shop's workspace."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tango_core.store.snapshot import Snapshot
from tango_core.workspace.dictionary.words import Value, Words, reworded, shops_own, words_in
from tango_core.workspace.names import Names, Owner
from tango_core.workspace.stores import Store


@dataclass(frozen=True)
class Access:
    store: Store
    owner: Owner
    config_dir: Path | None
    # Signs page tokens.
    secret: Callable[[], bytes]

    def in_shops_words(self, snapshot: Snapshot, query: Value) -> Value:
        """With each word of the dictionary replaced. Most queries have none, and do not open the store."""
        if self.store.is_unused or all(shops_own(snapshot, *word) for word in words_in(query)):
            return query
        with self.store.reading() as transaction:
            return reworded(query, Words(snapshot, Names(transaction, self.owner)).meant)
