"""The products of catalogue.csv. A larger shop repeats them as further series that sell less and less."""

import csv
from decimal import Decimal
from importlib.resources import files
from typing import NamedTuple

from tango_core.domain.product_match import variant_name
from tango_core.domain.records import Item, Product, StockCount, Supplier
from tango_core.sources.demo.timeline import Timeline

ORIGIN = "demo"


class Terms(NamedTuple):
    supplier: str
    case_pack: int
    min_order: int


SUPPLIERS = (
    Supplier(ORIGIN, "Voltwick Components", 28),
    Supplier(ORIGIN, "Loomfield Mills", 21),
    Supplier(ORIGIN, "Kilnmoor Pottery", 18),
    Supplier(ORIGIN, "Hearthwren Workshop", 10),
    Supplier(ORIGIN, "Fernridge Outfitters", 14),
    Supplier(ORIGIN, "Quillbrook Paper", 7),
)
_TERMS_BY_VENDOR = {
    "Voltwick": Terms("Voltwick Components", 10, 20),
    "Keyhollow": Terms("Voltwick Components", 5, 10),
    "Loomfield": Terms("Loomfield Mills", 6, 12),
    "Kilnmoor": Terms("Kilnmoor Pottery", 6, 12),
    "Hearthwren": Terms("Hearthwren Workshop", 4, 8),
    "Fernridge": Terms("Fernridge Outfitters", 4, 8),
    "Quillbrook": Terms("Quillbrook Paper", 12, 24),
}
# When a product sells, as parts of the order history: 0 is the first order and 1 the last.
_LIVES = {"": (0.0, 1.0), "new": (0.92, 1.0), "sold_out": (0.0, 0.98), "dead": (0.0, 0.55)}


class Offer(NamedTuple):
    """A product and how it sells."""

    product: Product
    item: Item
    price: Decimal
    cents: int
    demand: float
    sells_from: float
    sells_until: float
    # The position in the catalogue of what is often bought with it.
    goes_with: int | None


def build_catalogue(size: int, timeline: Timeline) -> list[Offer]:
    table = files(__package__).joinpath("catalogue.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(table.splitlines()))
    row_numbers = {row["sku"]: number for number, row in enumerate(rows)}
    offers = []
    for position in range(size):
        series, row_number = divmod(position, len(rows))
        row = rows[row_number]
        price = Decimal(row["price"]) + series % 7
        product, item = _describe(row, position + 1, series, price, timeline)
        partner = series * len(rows) + row_numbers[row["goes_with"]] if row["goes_with"] else size
        demand = int(row["demand"]) / (series + 1)
        goes_with = partner if partner < size else None
        offers.append(Offer(product, item, price, int(price * 100), demand, *_LIVES[row["life"]], goes_with))
    return offers


def _describe(
    row: dict[str, str], number: int, series: int, price: Decimal, timeline: Timeline
) -> tuple[Product, Item]:
    product_id = f"prod_{number:03}"
    sku = f"{row['sku'].rpartition('-')[0]}-{number:03}"
    title = f"{row['title']} Series {series + 1}" if series else row["title"]
    options = (row["option"],) if row["option"] else ()
    product = Product(
        ORIGIN,
        timeline.now,
        id=product_id,
        options=options,
        sku=sku,
        title=title,
        description=row["description"],
        category=row["category"],
        vendor=row["vendor"],
        tags=tuple(row["tags"].split(";")),
        status="active",
        kind="goods",
        ships=True,
        price=price,
        cost=Decimal(row["cost"]),
        tracked=True,
        stock=_stock_history(row, timeline),
        **_TERMS_BY_VENDOR[row["vendor"]]._asdict(),
    )
    return product, Item(sku, variant_name(title, options), product_id, row["category"], row["vendor"])


def _stock_history(row: dict[str, str], timeline: Timeline) -> tuple[StockCount, ...]:
    latest = StockCount(int(row["stock"]), timeline.now)
    if row["life"] != "sold_out":
        return (latest,)
    # Lets a forecast tell days with nothing to sell from days with no demand.
    return StockCount(0, timeline.moment_at(_LIVES["sold_out"][1])), latest
