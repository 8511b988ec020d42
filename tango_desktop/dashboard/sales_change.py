"""The rows that say why sales changed."""

from collections.abc import Callable
from typing import NamedTuple

from tango_core.sales.models.change import SalesChange
from tango_desktop.display import formats
from tango_desktop.display.columns import Column, Tone


class Part(NamedTuple):
    what: str
    detail: str
    change: float
    # Of the largest part.
    share: float = 0
    product: str = ""


def _sign(part: Part) -> Tone:
    return "good" if part.change > 0 else "bad" if part.change < 0 else "muted"


def part_columns(what: str, detail: str) -> list[Column[Part]]:
    return [
        Column(what, "what"),
        Column(detail, "detail"),
        Column("Effect", "change", "money", tone=_sign),
        Column("", "share", "bar", optional=1),
    ]


def parts_of(change: SalesChange, money: Callable[[float], str]) -> list[Part]:
    parts = []
    for what, part, figure, text in (
        ("Number of orders", "orders", "orders", "{:,}".format),
        ("Units per order", "basket_size", "basket_size", "{:,.2f}".format),
        ("Average price", "price", "average_price", money),
        ("Discounts", "discounts", "discounts", money),
        ("Returns", "returns", "returns", money),
    ):
        if part == "returns" and change.measured_on != "net_sales":
            continue
        sides = (getattr(side, figure) for side in (change.previous, change.current))
        detail = " → ".join(formats.UNKNOWN if value is None else text(value) for value in sides)
        parts.append(Part(what, detail, getattr(change.parts, part)))
    return _scaled(parts)


def drivers_of(change: SalesChange) -> list[Part]:
    kinds = {"Product": change.products, "Country": change.countries, "Customer": change.customers}
    drivers = [
        Part(each.label, kind, each.change, product=each.key if kind == "Product" else "")
        for kind, found in kinds.items()
        for each in found.top
    ]
    return _scaled(drivers)


def _scaled(parts: list[Part]) -> list[Part]:
    largest = max((abs(part.change) for part in parts), default=0) or 1
    return [part._replace(share=part.change / largest) for part in parts]
