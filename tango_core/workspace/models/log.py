"""Arguments and answers of the log tools."""

from typing import Any

from pydantic import Field

from tango_core.domain.replies import Model, Query, Reply
from tango_core.workspace.models.common import InSession, KindName, Reference


class HistoryQuery(InSession):
    type: KindName
    id_or_alias: Reference
    limit: int | None = Field(None, ge=1, description="Most revisions on a page.")


class NextPage(Query):
    page_token: str = Field(max_length=1_000, description="`nextPageToken` of the page before.")


class Entry(Model):
    id: str
    parent_ids: list[str]
    at: str
    summary: str
    step: Any


class History(Reply):
    type: str
    count: int
    total_matches: int
    entries: list[Entry] = Field(description="Newest first.")
    next_page_token: str | None
