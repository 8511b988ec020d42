"""What one call of a workspace tool has at hand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from tango_core.domain.pages import Pager
from tango_core.domain.replies import PagedQuery
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.config import Config
from tango_core.workspace.dictionary.words import Words
from tango_core.workspace.revisions import Kind, Revisions, State, Version
from tango_core.workspace.schemas import Schema, schema_named


@dataclass(frozen=True)
class CallContext:
    snapshot: Snapshot
    revisions: Revisions
    config: Config
    secret: Callable[[], bytes]

    @cached_property
    def words(self) -> Words:
        return Words(self.snapshot, self.revisions.names)

    @cached_property
    def schema(self) -> Callable[[str], Schema]:
        return cache(partial(schema_named, self.config))

    def start(self, kind: Kind, state: State, summary: str, alias: str | None, *parents: str) -> Version:
        """New work is also when expired work is cleared away."""
        self.revisions.collect()
        return self.revisions.start(kind, state, summary, alias, parents)

    def stepped(self, version: Version, *notes: str) -> dict[str, Any]:
        """The fields that every step's reply has, but for the id."""
        return {
            **self.snapshot.header(version.notes, notes),
            "alias": version.alias,
            "parent_id": next(iter(version.revision.parents), None),
            "summary": version.revision.summary,
            "squashed": version.revision.squashed is not None,
        }

    def pager(self, query: PagedQuery, about: str = "") -> Pager:
        """`about` is the id that the query's alias stood for, since an alias may move between pages."""
        snapshot, settings = self.snapshot, self.config.settings
        pager = Pager(query, f"{snapshot.name} {about}", snapshot.revision, not snapshot.paged)
        if snapshot.paged:
            pager.limit = min(query.limit or settings.page_size, settings.max_page_size)
        return pager
