"""How much of a product: a count, or a weight or length to six decimals."""

from decimal import Decimal
from typing import SupportsFloat

# As a source states it.
Quantity = int | Decimal
DECIMALS = 6
# The ledger adds up whole millionths of a unit, so 0.1 + 0.2 is 0.3.
MILLIONTHS = 10**DECIMALS


def exact(quantity: SupportsFloat) -> float:
    """Without the noise of adding floats, and an `int` where it is whole, so that 2 is not shown as 2.0."""
    if type(quantity) is int:
        return quantity
    number = round(float(quantity), DECIMALS)
    return int(number) if number.is_integer() else number


def as_stated(quantity: float) -> Quantity:
    number = exact(quantity)
    return number if isinstance(number, int) else Decimal(f"{number:.{DECIMALS}f}").normalize()


def quantity_text(quantity: float) -> str:
    return f"{quantity:,.{DECIMALS}f}".rstrip("0").rstrip(".")
