"""What a write reports back."""

from typing import Literal

from pydantic import Field

from tango_core.domain.records import ProductKind
from tango_core.domain.replies import Model, Reply


class JournalEntry(Model):
    id: int
    at: str
    actor: str
    kind: str
    summary: str
    undone: bool
    can_undo: bool


class Journal(Reply):
    changes: list[JournalEntry]


class Changed(Reply):
    summary: str


class Reset(Reply):
    reset: Literal[True]
    products: int = Field(description="Before the reset.")
    orders: int = Field(description="Before the reset.")
    removed_orders: int


class Outcomes(Model):
    new: int
    updated: int
    unchanged: int


class SourceSummary(Model):
    name: str
    format: str
    rows: int
    skipped: dict[str, int] = Field(description="Rows left out, by reason.")
    notes: list[str]


class OtherThanGoods(Model):
    product_id: str
    product_name: str
    kind: ProductKind


class ImportSummary(Reply):
    files: list[SourceSummary]
    orders: Outcomes
    order_lines: int
    products: Outcomes
    not_goods: list[OtherThanGoods] = Field(description="They count as sales but are never best sellers.")
