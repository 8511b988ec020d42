"""What a write reports back."""

from collections import Counter
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from tango_core.domain.bundles import MOST_COMPONENTS
from tango_core.domain.money import MAX_AMOUNT, money_text
from tango_core.domain.quantities import MILLIONTHS
from tango_core.domain.records import MAX_LEAD_DAYS, MAX_UNITS, OrderDay, ProductKind
from tango_core.domain.replies import Day, Model, ProductName, Query, Reply, Text, Units, unless_none
from tango_core.domain.text import counted
from tango_core.sales.models.report import Figures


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
    change_id: int


class UndoQuery(Query):
    change_id: int | None = Field(None, ge=1, description="A reply's `changeId`. Default: the latest change.")


Editable = Literal[
    "cost", "price", "supplier", "lead_time_days", "case_pack", "min_order", "sells_like", "components"
]
LeadDays = Annotated[int, Field(ge=0, le=MAX_LEAD_DAYS)]
MAX_UPDATES = 1_000


Amount = Annotated[float, Field(ge=0, lt=MAX_AMOUNT)]


class Component(Query):
    sku: Text
    quantity: float = Field(ge=1 / MILLIONTHS, le=MAX_UNITS)


class ProductUpdate(Query):
    sku: ProductName
    stock: float | None = Field(None, ge=-MAX_UNITS, le=MAX_UNITS, description="As counted now.")
    cost: float | None = Field(None, gt=0, lt=MAX_AMOUNT)
    cost_from: Day | None = Field(None, description="Default: today.")
    price: float | None = Field(None, ge=0, lt=MAX_AMOUNT)
    supplier: Text | None = None
    lead_time_days: LeadDays | None = None
    case_pack: int | None = Field(None, ge=1, le=MAX_UNITS)
    min_order: int | None = Field(None, ge=0, le=MAX_UNITS)
    sells_like: Text | None = Field(None, description="While new, borrows this one's history.")
    components: list[Component] | None = Field(
        None, min_length=1, max_length=MOST_COMPONENTS, description="Of a bundle."
    )
    clear: list[Editable] | None = Field(None, description="Back to the imported value.")


def _weekday(name: object) -> object:
    return name[:3].lower() if isinstance(name, str) else name


class SupplierUpdate(Query):
    supplier: Text
    lead_time_days: LeadDays | None = None
    min_order_value: Amount | None = None
    free_freight_from: Amount | None = None
    freight: Amount | None = None
    order_day: Annotated[OrderDay | None, BeforeValidator(_weekday)] = None


class UpdateQuery(Query):
    products: list[ProductUpdate] | None = Field(None, max_length=MAX_UPDATES)
    suppliers: list[SupplierUpdate] | None = Field(
        None,
        max_length=MAX_UPDATES,
    )


class Edit(Model):
    product_id: str | None = Field(description="Null for a supplier.")
    name: str
    field: str
    before: int | float | str | None
    after: int | float | str | None


class Updated(Changed):
    total_edits: int
    edits: list[Edit] = Field(description="The values that changed, as far as they fit.")


class Reset(Reply):
    reset: Literal[True]
    products: int = Field(description="Before the reset.")
    orders: int = Field(description="Before the reset.")
    removed_orders: int


class _Counts(Model):
    """As text, those that are not zero: "2 new, 1 updated"."""

    def __bool__(self) -> bool:
        return any(count for _, count in self)

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {outcome}" for outcome, count in self if count)


class Outcomes(_Counts):
    new: int
    updated: int
    unchanged: int

    @classmethod
    def of(cls, counts: Counter[Any]) -> Self:
        return cls(new=counts["new"], updated=counts["updated"], unchanged=counts["unchanged"])


class SourceSummary(Model):
    name: str
    format: str
    rows: int
    columns: dict[str, str] = Field(description="The file's own name for each field that was read.")
    skipped: dict[str, int] = Field(description="Rows left out, by reason.")
    notes: list[str]


class OtherThanGoods(Model):
    product_id: str
    product_name: str
    kind: ProductKind
    new: bool = Field(description="The shop did not know it as such before.")


ProductFact = Literal["cost", "stock", "price", "terms", "details"]


class ImportSummary(Reply):
    files: list[SourceSummary]
    orders: Outcomes
    joined_orders: int = Field(description="Found to be another order's payment, return or copy.")
    order_lines: int
    products: Outcomes = Field(description="Of those listed. One seen on an earlier order is not new.")
    product_changes: dict[ProductFact, int] = Field(description="Of the updated ones, by what changed.")
    unmatched_products: int = Field(description="Codes without a name that fit no single known product.")
    customers: int = Field(description="Read from a list of customers.")
    new_customers: int = Field(description="How many more the shop has than before.")
    costs: Outcomes = Field(description="Fees, postage, advertising and other expenses.")
    costs_without_order: int = Field(description="New ones that name an order which the shop lacks.")
    not_goods: list[OtherThanGoods] = Field(description="They count in no units or rankings.")


class SyncOutcomes(_Counts):
    new: int
    updated: int
    removed: int


class VerifiedMonth(Model):
    month: str
    orders: int = Field(description="As Tango had them.")
    platform_orders: int = Field(description="As they have just been read.")
    total_sales: float
    platform_sales: float
    reported_sales: float | None = Field(description="In the platform's own report, if that can be read.")


class DifferingOrder(Model):
    """Its total less its refunds. Null where it is no sale."""

    order_id: str
    currency: str
    total_sales: float | None
    platform_sales: float | None
    reported_sales: float | None = Field(description="Null unless the platform's report has it otherwise.")


class Verification(Model):
    currency: str = Field(description="The months' sales leave out orders in any other.")
    months: list[VerifiedMonth]
    differing_orders: list[DifferingOrder]


class SyncSummary(Reply):
    platform: str
    title: str
    orders: SyncOutcomes
    products: SyncOutcomes
    requests: int
    api_points: int | None = Field(description="Where the platform charges for each request.")
    verification: Verification | None = unless_none()

    def after(self, earlier: "SyncSummary") -> "SyncSummary":
        """Both parts of a first sync as one."""
        for own, other in ((self.orders, earlier.orders), (self.products, earlier.products)):
            for outcome, count in other:
                setattr(own, outcome, getattr(own, outcome) + count)
        return self

    def in_words(self) -> str:
        said = [
            f"{what}: {each}."
            for what, each in (("Orders", self.orders), ("Products", self.products))
            if each
        ]
        return " ".join(said) or "Nothing new."


class ImportPreview(ImportSummary):
    """Of the files alone, as if they were imported into an empty shop."""

    dry_run: Literal[True] = True
    totals: Figures
    first_order_date: date | None
    last_order_date: date | None
    stock_units: Units | None

    def in_words(self) -> list[str]:
        totals, lines = self.totals, []
        if self.first_order_date:
            days = f"{self.first_order_date} to {self.last_order_date}"
            lines.append(
                f"Sales: {counted(totals.orders, 'order')} and {counted(totals.units, 'unit')}, {days}"
            )
            lines += [
                f"{name.replace('_', ' ').capitalize()}: {money_text(getattr(totals, name), self.currency)}"
                for name in ("gross_sales", "discounts", "returns", "net_sales", "total_sales")
            ]
        return lines + [f"Stock: {counted(self.stock_units or 0, 'unit')}"] * (self.stock_units is not None)
