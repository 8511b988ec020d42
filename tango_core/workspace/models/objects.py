"""Arguments and answers of the object tools."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tango_core.domain.replies import ANY_SPELLING, Model, PagedQuery, Reply, unless_none
from tango_core.workspace.models.common import (
    Fault,
    InSession,
    Json,
    JsonObject,
    Label,
    Part,
    Reference,
    Saving,
    Step,
    Stepped,
)

Pointer = Annotated[str, Field(max_length=500, description="A JSON Pointer, such as /lines/0/quantity.")]


class NewObject(Step):
    schema_name: Label = Field(description="purchase_order, product, order, or another from object_about.")
    values: JsonObject | None = None


class FromSaved(Step):
    name: Reference


class ObjectQuery(InSession):
    object_id: Reference


class Operation(Part):
    op: Annotated[Literal["add", "replace", "remove"], ANY_SPELLING]
    path: Pointer
    value: Json = Field(None, description="Any JSON.")


class Patch(Step, ObjectQuery):
    values: JsonObject | None = Field(
        None, description="Members to set. Null removes one; a list is replaced."
    )
    operations: list[Operation] | None = Field(
        None, max_length=1_000, description="JSON Patch, after `values`. Adding at /lines/- appends."
    )


class SavingObject(Saving, ObjectQuery):
    pass


class ObjectStepped(Stepped):
    object_id: str
    schema_name: str


class PartQuery(PagedQuery, ObjectQuery):
    path: Pointer | None = None


class ObjectPart(Reply):
    object_id: str
    schema_name: str
    path: str
    data: Any
    count: int | None = unless_none("Where `data` is a list.")
    total_matches: int | None = unless_none()
    next_cursor: str | None = None


class ValidationQuery(ObjectQuery):
    against: Label | None = Field(
        None, description="The id or name to compare with. Default: how it started."
    )


class Difference(Model):
    path: str
    change: str
    before: Any
    after: Any


class Validated(Reply):
    object_id: str
    schema_name: str
    valid: bool
    error_count: int
    errors: list[Fault]
    diff_count: int
    diff: list[Difference]
    effect: str | None = Field(description="What object_apply would do.")


class ResolvedObject(Reply):
    object_id: str
    schema_name: str
    data: Any = Field(description="With the schema's defaults.")
    effect: str | None = Field(description="What object_apply would do.")
