"""What all the workspace's tools share."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from tango_core.domain.replies import ANY_SPELLING, Model, PagedQuery, PagedReply, Query, Reply, unless_none
from tango_core.domain.text import fold

MAX_NESTING = 16
MAX_NAME_LENGTH = 60
MAX_VALUE_CHARACTERS = 500_000
KindName = Annotated[Literal["filter", "object", "form", "event"], ANY_SPELLING]


def nesting(value: Any) -> int:
    depth, level = 0, [value]
    while containers := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [each for one in containers for each in (one.values() if isinstance(one, dict) else one)]
    return depth


def plain_json(value: Any) -> Any:
    if nesting(value) > MAX_NESTING:
        raise ValueError(f"is nested more than {MAX_NESTING} levels deep")
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False)
        text.encode()
    except (TypeError, ValueError):
        raise ValueError("must be plain JSON, with finite numbers and whole characters") from None
    if len(text) > MAX_VALUE_CHARACTERS:
        raise ValueError(f"is over {MAX_VALUE_CHARACTERS:,} characters. Send it in parts")
    return value


def _printable(text: str) -> str:
    if not (text.isprintable() and fold(text)):
        raise ValueError("must be one line of text")
    return text


def _not_an_id(name: str) -> str:
    if re.fullmatch(r"(flt|obj|frm|evt|mrg|trm)_\w{8}", fold(name)):
        raise ValueError("looks like an id. Choose another name")
    return name


Json = Annotated[Any, AfterValidator(plain_json)]
JsonObject = Annotated[dict[str, Any], AfterValidator(plain_json)]
Label = Annotated[str, Field(max_length=200), AfterValidator(_printable)]
NewName = Annotated[
    str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_printable), AfterValidator(_not_an_id)
]
Reference = Annotated[Label, Field(description="An id, alias or saved name.")]


class Part(BaseModel):
    """Inside an argument, where a null or a blank is a value like any other."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class InSession(Query):
    session_id: Label | None = Field(None, description="Keeps one task's ids and aliases apart from others'.")


class Step(InSession):
    alias: NewName | None = Field(
        None, description="Names the result. An alias follows the steps made from it."
    )


class Stepped(Reply):
    alias: str | None
    parent_id: str | None
    summary: str
    squashed: bool


class Saving(InSession):
    name: NewName
    scope: Annotated[Literal["personal", "shared"], ANY_SPELLING] = Field(
        "personal", description="For this user in every session, or for everyone."
    )
    description: Label | None = None
    replace: bool = Field(False, description="Take the name from what has it now.")


class Saved(Reply):
    name: str
    scope: str
    id: str
    replaced_id: str | None


class Collecting(InSession):
    keep: list[Reference] | None = Field(
        None,
        max_length=1_000,
        description="Remove all of this session's but these, the named ones and their history. "
        "Without it, only what has expired goes.",
    )


class Clearing(InSession):
    everything: bool = Field(
        False, description="In all of this user's sessions, aliases included. Saved names stay."
    )


class Collected(Reply):
    removed: int
    kept: int


class NamesQuery(InSession, PagedQuery):
    type: KindName | None = None


class Named(Model):
    name: str
    type: str
    scope: str
    id: str
    description: str


class NameList(PagedReply):
    names: list[Named]


class Forgetting(InSession):
    type: KindName
    name: Label
    scope: Annotated[Literal["session", "personal", "shared"] | None, ANY_SPELLING] = Field(
        None, description="Default: the first of these that has the name."
    )


class Forgotten(Reply):
    forgotten: Named


class Fault(Model):
    path: str
    message: str


class Applied(Reply):
    applied: bool = Field(description="False for a repeated call, and for an order in a real shop.")
    change_id: int | None = Field(description="`undo_change` takes it back.")
    summary: str
    result: dict[str, Any] | None = unless_none()


class AboutQuery(Query):
    name: Label | None = Field(None, description="One of `available`, to describe in full.")


class Offered(Model):
    name: str
    description: str
    definition: Any = unless_none()


class About(Reply):
    guide: str
    available: list[Offered]
    limits: dict[str, int | float]


class ExampleCall(Model):
    tool: str
    arguments: dict[str, Any]
    gives: dict[str, Any] = Field(default_factory=dict, description="Part of the reply, on the demo shop.")


class Example(Model):
    title: str
    calls: list[ExampleCall]


class Examples(Reply):
    examples: list[Example]
