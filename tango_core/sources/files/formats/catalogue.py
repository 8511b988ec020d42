"""What the formats that list products share."""

import re
from collections.abc import Sequence
from decimal import Decimal
from html import unescape

from tango_core.domain.quantities import Quantity
from tango_core.domain.records import Product, ProductStatus
from tango_core.domain.text import clip, one_line
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.numerals import Numbers
from tango_core.sources.files.table import InputTable

OPTIONS = ("Option1 Value", "Option2 Value", "Option3 Value")
OPTION_NAMES = ("Option1 Name", "Option2 Name", "Option3 Name")
_LONGEST_DESCRIPTION = 5_000
_STATUSES: dict[str, ProductStatus] = {
    **dict.fromkeys(("active", "unlisted", "published"), "active"),
    **dict.fromkeys(("archived", "discontinued", "inactive"), "archived"),
    "draft": "draft",
}
_UNCOUNTED = ("not_stocked", "not_tracked", "untracked", "unlimited", "unknown")
_STAND_IN = re.compile(r"9{4,}")


def handle(cell: str) -> str:
    return cells.required_identifier(cell).lower()


def options(row: Row) -> list[str]:
    # "N/A" and "-" are real option values, and are in the names of order lines too.
    values = [row.text(field) or row.read(str.strip, field) for field in OPTIONS]
    return [value for value in values if value and value.lower() != "default title"]


def option_names(rows: Sequence[Row]) -> list[str] | None:
    """An export has them on a product's first row only."""
    names = [next(filter(None, (row.text(field) for row in rows)), "") for field in OPTION_NAMES]
    return names if any(names) else None


def status(cell: str) -> ProductStatus | None:
    return _STATUSES.get(cells.keyword(cell))


def tags(cell: str) -> list[str]:
    return [tag for tag in map(cells.text, cell.split(",")) if tag]


def description(html: str) -> str:
    """The words of a description, without its markup."""
    visible = re.sub(
        r"<(style|script)\b.*?(</\1>|$)|<!--.*?(-->|$)", " ", html, flags=re.DOTALL | re.IGNORECASE
    )
    broken = re.sub(r"</?(p|div|br|li|ul|ol|tr|h\d)\b[^<>]*>", "\n", visible, flags=re.IGNORECASE)
    words = unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", re.sub(r"</t[dh]>", " ", broken)))
    lines = (" ".join(one_line(line).split()) for line in words.split("\n"))
    return clip("\n".join(filter(None, lines)), _LONGEST_DESCRIPTION)


def price(row: Row, numbers: Numbers, field: str) -> Decimal | None:
    amount = row.read(numbers.amount, field)
    if amount and amount < 0:
        raise row.refusal(field, f"{amount} is below zero. Correct it, or leave the cell empty.")
    return amount


def cost(row: Row, numbers: Numbers, field: str) -> Decimal | None:
    """Zero is what shops leave in when they do not know; believing it would show a 100% margin."""
    return price(row, numbers, field) or None


def stock(row: Row, numbers: Numbers, field: str) -> Quantity | None:
    return None if row.read(cells.keyword, field) in _UNCOUNTED else row.read(numbers.quantity, field)


def is_stock(cell: str) -> bool:
    """Whether the cell could be a count, even a mistyped one."""
    return any(map(str.isdigit, cell)) or cells.keyword(cell[:40]) in _UNCOUNTED


def remark_on_stand_ins(table: InputTable, products: Sequence[Product]) -> None:
    for product in products:
        if any(_STAND_IN.fullmatch(str(count.quantity)) for count in product.stock):
            table.remark(
                "Stock such as 9999 is usually a stand-in for made to order. It was kept as written, so "
                "stock totals may be too high: {}.",
                product.title or product.sku or product.handle or "",
            )
