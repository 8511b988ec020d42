"""Arguments and answers of the event tools."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tango_core.domain.replies import ANY_SPELLING, Model, PagedQuery, PagedReply, unless_none
from tango_core.workspace.models.common import InSession, JsonObject, Label, Reference, Saving, Step, Stepped

MAX_SOURCES = 8
MAX_EVENTS_A_CALL = 500


class NewLog(Step):
    schema_name: Label | None = Field(None, description="stock_count, or another from event_about.")
    key_fields: list[Label] | None = Field(
        None, max_length=8, description="Events that agree in these are the same event on any branch."
    )


class LogQuery(InSession):
    log_id: Reference


class Appending(Step, LogQuery):
    events: list[JsonObject] = Field(min_length=1, max_length=MAX_EVENTS_A_CALL)


class Retracting(Step, LogQuery):
    event_id: Label


class Amending(Retracting):
    patch: JsonObject = Field(description="Members to set. Null removes one.")


class ReadingLog(PagedQuery, LogQuery):
    pass


class SavingLog(Saving, LogQuery):
    pass


class ApplyingLog(LogQuery):
    counted_now: bool = Field(False, description="Date the counts now, not when they were entered.")


class LogStepped(Stepped):
    log_id: str
    event_count: int
    event_ids: list[str] = Field(description="Those that were appended, amended or retracted.")


class Event(Model):
    event_id: str
    at: str
    amended_at: str | None = unless_none()
    data: dict[str, Any]


class Events(PagedReply):
    log_id: str
    schema_name: str | None
    events: list[Event]
    effect: str | None = unless_none("What event_apply would do. On the first page of a stock count.")


class NewMerge(InSession):
    target_id: Reference
    source_ids: list[Reference] = Field(min_length=1, max_length=MAX_SOURCES)


class MergeQuery(InSession):
    merge_id: Reference


class InspectingMerge(PagedQuery, MergeQuery):
    open_only: bool = False


class Resolving(MergeQuery):
    conflict_id: Label
    resolution: Annotated[Literal["accept_source", "accept_target", "patch"], ANY_SPELLING]
    source_id: Label | None = Field(None, description="Which source, where they differ.")
    patch: JsonObject | None = Field(
        None, description="Members to set, on the target's event or else a source's."
    )


class Committing(Step, MergeQuery):
    pass


class Side(Model):
    source_id: str
    data: Any = Field(description="Null if it has no such event.")


class Conflict(Model):
    conflict_id: str
    ancestor: Any
    target: Any
    sources: list[Side]
    resolution: str | None
    resolved: Any = unless_none()


class Merge(PagedReply):
    """The paging is of the conflicts."""

    merge_id: str = Field(description="It stays the same while conflicts are resolved.")
    target_id: str
    source_ids: list[str]
    ancestor_id: str | None = Field(description="The lowest common ancestor.")
    clean_changes: int
    open_conflicts: int
    conflicts: list[Conflict]
