"""Arguments and answers of the dictionary tools."""

from typing import Annotated, Literal

from pydantic import Field

from tango_core.domain.replies import ANY_SPELLING, MAX_ID_LENGTH, Model, PagedQuery, PagedReply, Query, Reply
from tango_core.workspace.models.common import Label

Namespace = Literal["category", "product", "country"]
TermScope = Annotated[
    Literal["personal", "workspace", "shared"] | None,
    ANY_SPELLING,
    Field(description="Default: the workspace if there is one, else shared."),
]


class InWorkspace(Query):
    workspace_id: Label | None = Field(None, description="Default: the server's WORKSPACE_ID.")


class TermQuery(InWorkspace):
    term: Label
    namespace: Annotated[Namespace | None, ANY_SPELLING] = None


class TermSearch(PagedQuery, InWorkspace):
    query: Label | None = Field(None, description="Part of a term or of what it means.")
    namespace: Annotated[Namespace | None, ANY_SPELLING] = None


class OneTerm(InWorkspace):
    term: Label
    namespace: Annotated[Namespace, ANY_SPELLING]
    scope: TermScope = None


class NewTerm(OneTerm):
    value: str = Field(
        max_length=MAX_ID_LENGTH, description="A category, a country, or a product's SKU, id or whole name."
    )


class Meaning(Model):
    term: str
    namespace: Namespace
    value: str = Field(description="As the other tools take it.")
    label: str | None = Field(description="Null if the shop no longer has it.")
    scope: str = Field(description="`shop` for the shop's own name of something.")
    shadowed: bool = Field(
        description="A narrower scope, or the shop itself, gives the term another meaning."
    )


class Resolved(Reply):
    term: str
    resolved: bool
    meanings: list[Meaning] = Field(description="At most one for each namespace.")
    suggestions: list[str]


class Terms(PagedReply):
    terms: list[Meaning]


class TermChanged(Reply):
    term: Meaning
    previous_value: str | None
