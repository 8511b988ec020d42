"""What a source yields. Amounts are in major units, as the source states them; blank text is unknown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple, Protocol, get_args

from tango_core.domain.cost_rules import CostRule
from tango_core.domain.quantities import Quantity

ZERO = Decimal(0)
MAX_LEAD_DAYS = 365
MAX_UNITS = 10**9

Lookalikes = Literal["same", "different"]
ShopKind = Literal["real", "sandbox"]
ProductKind = Literal["goods", "postage", "fee", "tip", "gift_card"]
OrderDay = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun", "any"]
WEEKDAY_NAMES = get_args(OrderDay)[:7]
ProductStatus = Literal["active", "draft", "archived"]
# Tango itself marks a document with no line of positive amount as a credit note or an adjustment.
OrderStatus = Literal[
    "pending",
    "shipped",
    "delivered",
    "unknown",
    "cancelled",
    "test",
    "duplicate",
    "not_paid",
    "credit_note",
    "adjustment",
]
COUNTED_STATUSES: tuple[OrderStatus, ...] = ("pending", "shipped", "delivered", "unknown")
VOID_STATUSES: tuple[OrderStatus, ...] = ("cancelled", "test", "duplicate", "not_paid")
UNPAID_STATUSES = ("pending", "authorized", "partially_paid", "expired", "voided", "failed")
NEVER_PAID = ("failed", "expired", "voided")
SHIPPED_STAGES = ("partly_shipped", "shipped", "delivered")
# As a payment's status, it makes the amount what the source says is still unpaid.
OUTSTANDING = "outstanding"
# Rounding leaves balances of a cent or two.
LEAST_BALANCE = Decimal("0.05")
# The category of a line that its source knows to be a gift card.
GIFT_CARDS = "Gift cards (stored value)"
# What a source's words mean. Any other is unknown.
CUSTOMER_TYPES = dict.fromkeys(("new", "new_customer", "first_time"), "new") | dict.fromkeys(
    ("returning", "returning_customer", "repeat", "existing"), "returning"
)
ORDER_TYPES = {"paid": "paid"} | dict.fromkeys(("free", "sample", "exchange", "replacement"), "free")
SIMULATED = "simulated"
TABLE = "table"
# A return often quotes its sale's number, and must not replace the sale.
RETURNS = "-returns"
TABLE_RETURNS = TABLE + RETURNS
# As in "amazon-statement/2026-04-01" and "amazon-statement-returns/2026-04-09".
STATEMENT = "-statement"
# The status of the part of a refund that the marketplace paid out of the tax that it had kept.
WITHHELD_TAX = "withheld tax"
# The location of orders that Amazon ships, and the origin of the stock that it holds for them.
AT_AMAZON, AMAZON_STOCK = "Amazon FBA", "amazon-fba"
# How the description of a cost starts that a buyer's bank caused.
DISPUTES = ("chargeback", "dispute")
# A refund that only a statement lists is no cost: it is added to its order's returns.
CostCategory = Literal["fees", "shipping", "ads", "other", "refunds"]


class Item(NamedTuple):
    """What an order line says it sold. Tango works out which product that is."""

    sku: str = ""
    name: str = ""
    product_id: str = ""
    category: str = ""
    vendor: str = ""
    ships: bool = True
    # Blank if it has none, and None if only its name could tell.
    size: str | None = None
    color: str | None = None
    # Separated by commas.
    tags: str = ""
    supplier: str = ""
    kind: str = ""


class Buyer(NamedTuple):
    """All that Tango keeps of a person: never a street, a phone number or payment details."""

    id: str = ""
    name: str = ""
    email: str = ""
    city: str = ""
    region: str = ""
    country: str = ""
    # Whether two orders under one name, with no id or email, are one customer. Otherwise they are guests.
    known_by_name: bool = False


@dataclass(slots=True)
class Line:
    item: Item
    quantity: Quantity
    unit_price: Decimal | None
    discount: Decimal = ZERO
    # For a return, or what was given in exchange, after the order's own day.
    returned_at: datetime | None = None
    # Its gross sales, discounts and returns, where the source has worked them out as Tango does.
    stated: tuple[Decimal, Decimal, Decimal] | None = None
    # How much of it has yet to ship, where the source says so line by line.
    unshipped: Quantity | None = None
    # Its price before a markdown, at the time of the sale.
    compare_at: Decimal | None = None
    # How much of it came back and was not restocked.
    written_off: Quantity | None = None


class RefundedLine(NamedTuple):
    # Its place in the order's `lines`.
    line: int
    quantity: Quantity
    # After discounts, without tax.
    amount: Decimal


@dataclass(slots=True)
class Refund:
    """`amount` is the money that went back. Without `lines`, Tango estimates what it was for."""

    amount: Decimal
    at: datetime | None = None
    lines: Sequence[RefundedLine] | None = None
    # These two are read only with `lines`, which may be empty.
    shipping: Decimal = ZERO
    tax: Decimal = ZERO


@dataclass(slots=True)
class Payment:
    status: str
    amount: Decimal | None = None
    method: str = ""
    at: datetime | None = None


@dataclass(slots=True)
class Fulfilment:
    stage: str
    at: datetime | None = None
    carrier: str = ""
    tracking: str = ""
    error: str = ""


@dataclass(slots=True)
class Order:
    """One whole document. Yielding the same `platform` and `number` again replaces it."""

    platform: str
    number: str
    placed_at: datetime
    lines: Sequence[Line]
    buyer: Buyer = Buyer()  # noqa: RUF009
    status: OrderStatus = "unknown"
    currency: str = ""
    source_id: str = ""
    payment_status: str = ""
    channel: str = ""
    discount_code: str = ""
    cancelled_at: datetime | None = None
    # Off the goods, on top of the lines' own discounts.
    discount: Decimal = ZERO
    shipping: Decimal = ZERO
    tax: Decimal = ZERO
    # The part of `tax` that is inside the line prices. `shipping` never holds tax.
    tax_in_prices: Decimal = ZERO
    # What the customer was charged, where the source states it.
    total: Decimal | None = None
    refunds: Sequence[Refund] = ()
    payments: Sequence[Payment] = ()
    fulfilments: Sequence[Fulfilment] = ()
    # The payment processor's ids for it, such as "ch_3N…", by which a payment and its order find each other.
    references: Sequence[str] = ()
    # The store or stall that made the sale.
    location: str = ""
    # A label such as "PayPal" or "cash". Without it, the payments' methods stand.
    payment_method: str = ""
    # "new" or "returning", and "paid" or "free". Without them, Tango works them out.
    customer_type: str = ""
    order_type: str = ""
    # What one unit of its currency was worth, and in which. A blank currency is the shop's.
    rate: tuple[float, str] | None = None


class StockCount(NamedTuple):
    """A quantity of None means that the product is not stocked at that location."""

    quantity: Quantity | None
    at: datetime
    location: str = ""


@dataclass(slots=True)
class Product:
    """One sellable variant as one `origin` lists it. None means "not stated" and erases nothing."""

    origin: str
    observed_at: datetime
    id: str | None = None
    handle: str | None = None
    options: Sequence[str] = ()
    sku: str | None = None
    # Set where several variants of one file share the SKU and have no id or handle.
    shares_sku: bool = False
    title: str | None = None
    description: str | None = None
    category: str | None = None
    vendor: str | None = None
    tags: Sequence[str] | None = None
    status: ProductStatus | None = None
    kind: ProductKind | None = None
    ships: bool | None = None
    price: Decimal | None = None
    cost: Decimal | None = None
    supplier: str | None = None
    lead_time_days: int | None = None
    case_pack: int | None = None
    min_order: int | None = None
    tracked: bool | None = None
    stock: Sequence[StockCount] = ()
    # False for one that is known only from orders.
    listed: bool | None = None
    # False where the platform says that it is sold out, whether or not it counts units.
    in_stock: bool | None = None
    # False where shoppers cannot see it.
    published: bool | None = None
    # Units that the platform says are on their way.
    incoming: Quantity | None = None
    # The id of what groups it with its sibling variants.
    parent_id: str | None = None
    # Other ids of this product: as exports and order lines give them, or of variations that share its stock.
    aliases: Sequence[str] | None = None
    # One for each option, such as "Size".
    option_names: Sequence[str] | None = None
    # Without them, Tango reads them from the options.
    size: str | None = None
    color: str | None = None
    # Of its price and cost, where that may not be the shop's.
    currency: str | None = None
    # Only from the merchant: the id, SKU and name of the product that it is part of.
    merged_into: Sequence[str] | None = None
    # The day from which `cost` holds, where that is not the day it was observed.
    cost_from: date | None = None
    # Of a bundle: each component's SKU, id or name, and how many of it one bundle holds.
    components: Sequence[tuple[str, float]] | None = None
    # The id, SKU and name of the product whose history it borrows while it is new.
    sells_like: Sequence[str] | None = None


class Supplier(NamedTuple):
    """Its terms. None is not stated, and an amount of 0 or the day "any" withdraws one."""

    origin: str
    name: str
    # For all its products that have none of their own.
    lead_time_days: int | None = None
    min_order_value: Decimal | None = None
    free_freight_from: Decimal | None = None
    # What an order below that pays.
    freight: Decimal | None = None
    order_day: OrderDay | None = None


class Customer(NamedTuple):
    """Someone on a shop's list of customers, who need not have ordered."""

    observed_at: datetime
    buyer: Buyer


class Cost(NamedTuple):
    """What a platform charged. A credit is negative, and zero says that an order had no such cost."""

    platform: str
    day: date
    category: CostCategory
    amount: Decimal
    currency: str = ""
    # The number of the order that it was for.
    order: str = ""
    # On an ad platform, the campaign.
    description: str = ""
    channel: str = ""
    # The merchant's own word for its category, such as rent.
    name: str = ""
    # The payment that a fee was taken from, by which its order is found if `order` is of no help.
    paid: Decimal | None = None
    # On an ad platform, which restates its figures: the last day that it is for, and when it was exported.
    last_day: date | None = None
    stated_at: datetime | None = None
    # From Tango's own export: the number of the order that it had joined, where that is not `order`.
    joined_to: str = ""


Record = Order | Product | Supplier | Customer | Cost | CostRule


@dataclass
class SourceLog:
    """What a source has read so far: the progress bar and the import summary are drawn from it."""

    name: str
    format: str = ""
    rows: int = 0
    total_rows: int | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    # The source's own name for each field that it reads.
    columns: dict[str, str] = field(default_factory=dict)
    # The shop's, where the source states it.
    currency: str = ""
    # The merchant's word on whether orders that only look like stored ones are the same sales.
    lookalikes: Lookalikes | None = None
    # The same about one kind alone: "numbers" or "payments".
    lookalikes_of: dict[str, Lookalikes] = field(default_factory=dict)
    # The start of `name`, where that tells it from another file of this import.
    folder: str = ""

    @property
    def own_name(self) -> str:
        """The same in every import, whatever files come with it."""
        return self.name.removeprefix(self.folder)


class Source(Protocol):
    """Anything that yields records. Raising a `TangoError` abandons the whole import."""

    log: SourceLog

    def records(self) -> Iterator[Record]: ...
